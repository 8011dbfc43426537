package io.qwp.server.ingress;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.questdb.cairo.ColumnType;
import io.qwp.server.support.Reader;
import io.qwp.server.support.Result;
import io.qwp.server.support.Spelling;
import io.qwp.server.support.TestServer;
import io.qwp.server.support.Vectors;
import io.qwp.server.support.Writer;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The Go client's frames go through the engine and come back over egress. */
class IngressVectorsITCase {
  private final TestServer server = TestServer.shared();

  @ParameterizedTest
  @MethodSource("io.qwp.server.support.Vectors#ingress")
  void storesTheListedRows(JsonNode vector) throws IOException {
    Map<String, List<JsonNode>> tables =
        Vectors.each(vector.get("tables"))
            .collect(Collectors.groupingBy(block -> block.get("name").asText()));
    boolean hasLongArray =
        Vectors.each(vector.get("tables"))
            .anyMatch(block -> Vectors.types(block).contains(WireType.LONG_ARRAY));
    try (Writer writer = server.writer();
        Reader reader = server.reader()) {
      int sequence = 0;
      for (byte[] frame : Vectors.frames(vector.get("frames"))) {
        writer.send(frame);
        if (hasLongArray) {
          writer.assertRejected(sequence, Status.SCHEMA_MISMATCH);
          return;
        }
        writer.assertOk(sequence++);
      }
      for (Map.Entry<String, List<JsonNode>> table : tables.entrySet()) {
        server.awaitApplied(table.getKey());
        assertStored(table.getValue(), reader.query('"' + table.getKey() + '"'));
      }
    } finally {
      for (String table : tables.keySet()) {
        server.execute("DROP TABLE IF EXISTS \"" + table + '"');
      }
    }
  }

  /**
   * The Go client sends a null geohash as all-ones bytes. As in QuestDB, that is the stored null
   * only where the engine's type has no more bytes than the wire's.
   */
  private static String asSent(String value, JsonNode column) {
    int bits = column.path("precisionBits").asInt();
    boolean staysOnes =
        bits > 0 && ColumnType.sizeOf(ColumnType.getGeoHashTypeWithBits(bits)) > (bits + 7) / 8;
    return staysOnes && value.equals(Spelling.NULL) ? "1".repeat(bits) : value;
  }

  private static void assertStored(List<JsonNode> blocks, Result result) {
    List<Map<String, String>> sent = new ArrayList<>();
    for (JsonNode block : blocks) {
      for (List<String> row : Vectors.rows(block)) {
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < row.size(); i++) {
          JsonNode column = block.get("columns").get(i);
          String name = column.get("name").asText();
          values.put(name.isEmpty() ? "timestamp" : name, asSent(row.get(i), column));
        }
        sent.add(values);
      }
    }
    boolean serverTime =
        sent.stream().anyMatch(row -> row.getOrDefault("timestamp", "NULL").equals("NULL"));
    List<List<String>> expected = new ArrayList<>();
    List<List<String>> actual = new ArrayList<>();
    for (int row = 0; row < sent.size(); row++) {
      expected.add(new ArrayList<>());
      actual.add(new ArrayList<>());
      for (int i = 0; i < result.names.size(); i++) {
        String name = result.names.get(i);
        if (!serverTime || !name.equals("timestamp")) {
          String value = sent.get(row).getOrDefault(name, Spelling.NULL);
          expected.get(row).add(Spelling.stored(value, result.types.get(i)));
          actual.get(row).add(result.rows.get(row).get(i));
        }
      }
    }
    assertThat(result.lines()).hasSameSizeAs(sent);
    assertThat(actual).containsExactlyInAnyOrderElementsOf(expected);
  }
}
