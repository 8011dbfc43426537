package io.qwp.server.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.qwp.server.wire.WireReader;
import io.qwp.server.wire.WireType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Named;

/** The wire vectors. */
public final class Vectors {
  private Vectors() {}

  public static List<Named<JsonNode>> ingress() throws IOException {
    return load("ingress");
  }

  public static List<Named<JsonNode>> egress() throws IOException {
    return load("egress");
  }

  public static Stream<JsonNode> each(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false);
  }

  public static List<byte[]> frames(JsonNode array) {
    return each(array).map(hex -> Bytes.hex(hex.asText())).toList();
  }

  public static List<WireType> types(JsonNode table) {
    return each(table.get("columns")).map(Spelling::type).toList();
  }

  /** Returns the spelled rows of a table block or a query. */
  public static List<List<String>> rows(JsonNode table) {
    List<WireType> types = types(table);
    return each(table.get("rows"))
        .map(
            row ->
                IntStream.range(0, types.size())
                    .mapToObj(i -> Spelling.of(row.get(i), types.get(i)))
                    .toList())
        .toList();
  }

  /** Reads bytes from native memory, as the server does. */
  public static void read(byte[] message, Consumer<WireReader> reader) {
    ByteBuf memory = Unpooled.directBuffer().writeBytes(message);
    try {
      reader.accept(new WireReader(memory.memoryAddress(), message.length));
    } finally {
      memory.release();
    }
  }

  private static List<Named<JsonNode>> load(String direction) throws IOException {
    ObjectMapper json = new ObjectMapper();
    List<Named<JsonNode>> vectors = new ArrayList<>();
    try (Stream<Path> files =
        Files.list(Path.of(System.getProperty("qwp.vectors.dir"), direction))) {
      for (Path file : files.sorted().toList()) {
        vectors.add(Named.of(file.getFileName().toString(), json.readTree(file.toFile())));
      }
    }
    return vectors;
  }
}
