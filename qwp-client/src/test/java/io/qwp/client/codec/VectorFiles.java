package io.qwp.client.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.client.types.LongArray;
import io.qwp.client.types.QwpType;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The wire vectors, and their values as the objects that {@link ColumnView#getObject} gives. */
public final class VectorFiles {
  private static final ObjectMapper JSON = new ObjectMapper();

  private VectorFiles() {}

  public static List<String> ingress() {
    return names("ingress");
  }

  public static List<String> egress() {
    return names("egress");
  }

  public static JsonNode read(String name) {
    try {
      return JSON.readTree(new File(System.getProperty("qwp.vectors.dir"), name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<byte[]> frames(JsonNode hexStrings) {
    return stream(hexStrings).map(hex -> HexFormat.of().parseHex(hex.asText())).toList();
  }

  public static Stream<JsonNode> stream(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false);
  }

  /** The type of a column or a bind. */
  public static QwpType type(JsonNode column) {
    return QwpType.valueOf(column.get("type").asText().toUpperCase(Locale.ROOT));
  }

  public static List<ResultColumn> columns(JsonNode columns) {
    return stream(columns).map(c -> new ResultColumn(c.get("name").asText(), type(c))).toList();
  }

  public static Object value(QwpType type, JsonNode cell) {
    if (cell.isNull()) {
      return null;
    }
    String text = cell.asText();
    return switch (type) {
      case BOOLEAN -> cell.asBoolean();
      case BYTE -> Byte.parseByte(text);
      case SHORT -> Short.parseShort(text);
      case CHAR -> (char) cell.asInt();
      case INT -> Integer.parseInt(text);
      case LONG -> Long.parseLong(text);
      case FLOAT -> Float.parseFloat(text);
      case DOUBLE -> Double.parseDouble(text);
      case SYMBOL, VARCHAR, IPV4 -> text;
      case BINARY -> HexFormat.of().parseHex(text);
      case DATE -> instant(text, 1_000);
      case TIMESTAMP -> instant(text, 1_000_000);
      case TIMESTAMP_NANOS -> instant(text, 1_000_000_000);
      case DECIMAL64, DECIMAL128, DECIMAL256 -> new BigDecimal(text);
      case UUID -> UUID.fromString(text);
      case LONG256 -> Long256.parse(text);
      case GEOHASH -> new GeoHash(Long.parseLong(text, 2), text.length());
      case DOUBLE_ARRAY ->
          new DoubleArray(shape(cell), elements(cell).mapToDouble(Double::parseDouble).toArray());
      case LONG_ARRAY ->
          new LongArray(shape(cell), elements(cell).mapToLong(Long::parseLong).toArray());
    };
  }

  private static Instant instant(String text, long unitsPerSecond) {
    long units = Long.parseLong(text);
    return Instant.ofEpochSecond(
        units / unitsPerSecond, units % unitsPerSecond * (1_000_000_000 / unitsPerSecond));
  }

  private static int[] shape(JsonNode array) {
    return stream(array.get("shape")).mapToInt(JsonNode::asInt).toArray();
  }

  private static Stream<String> elements(JsonNode array) {
    return stream(array.get("values")).map(JsonNode::asText);
  }

  private static List<String> names(String direction) {
    String[] files = new File(System.getProperty("qwp.vectors.dir"), direction).list();
    return Arrays.stream(files).sorted().map(file -> direction + "/" + file).toList();
  }
}
