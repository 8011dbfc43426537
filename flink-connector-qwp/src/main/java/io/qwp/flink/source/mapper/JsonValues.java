package io.qwp.flink.source.mapper;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.table.value.internal.JavaDocuments;
import io.qwp.client.table.value.internal.Json;
import io.qwp.client.table.value.internal.JsonWriter;
import io.qwp.client.table.value.internal.TimeParser;
import io.qwp.flink.common.FlatRowType;
import io.qwp.flink.common.Variants;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Turns what {@link Json#parse} returns into Flink's internal values. A value that the declared
 * type would change is an {@link IllegalArgumentException}.
 */
final class JsonValues {
  private static final double MAX_EXACT_INTEGER = 0x1p53;

  private JsonValues() {}

  static @Nullable Object convert(@Nullable Object json, LogicalType type) {
    if (json == null) {
      if (!type.isNullable()) {
        throw new IllegalArgumentException("null is not " + type.asSummaryString());
      }
      return null;
    }
    try {
      return FlatRowType.isVariant(type) ? Variants.fromJson(format(json)) : present(json, type);
    } catch (ArithmeticException | NumberFormatException | DateTimeException e) {
      throw misfit(json, type);
    }
  }

  /**
   * Reads an expanded key's column as the value that parsing JSON would give.
   *
   * @param lists whether text that is a JSON array is parsed into a list
   */
  static Object ofCell(ColumnView view, int row, boolean lists) {
    Object value = Objects.requireNonNull(view.getObject(row));
    if (value instanceof Double number
        && Math.abs(number) <= MAX_EXACT_INTEGER
        && number.equals((double) number.longValue())) {
      return number.longValue();
    }
    if (lists && value instanceof String text && text.startsWith("[") && text.endsWith("]")) {
      try {
        return Objects.requireNonNull(Json.parse(text));
      } catch (IllegalArgumentException notJson) {
        return text;
      }
    }
    boolean isJson = value instanceof Number || value instanceof Boolean;
    return value instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : isJson ? value : value.toString();
  }

  static String format(Object json) {
    return new JsonWriter().format(json, JavaDocuments.PLAIN);
  }

  private static Object present(Object json, LogicalType type) {
    List<LogicalType> parts = type.getChildren();
    return switch (type.getTypeRoot()) {
      case BOOLEAN ->
          switch (text(json, type)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw misfit(json, type);
          };
      case TINYINT -> number(json, type).byteValueExact();
      case SMALLINT -> number(json, type).shortValueExact();
      case INTEGER -> number(json, type).intValueExact();
      case BIGINT -> number(json, type).longValueExact();
      case FLOAT -> Float.parseFloat(text(json, type));
      case DOUBLE -> Double.parseDouble(text(json, type));
      case DECIMAL -> decimal(json, type);
      case CHAR, VARCHAR -> StringData.fromString(json instanceof String s ? s : format(json));
      case BINARY, VARBINARY -> Base64.getDecoder().decode(text(json, type));
      case DATE -> Math.toIntExact(LocalDate.parse(text(json, type)).toEpochDay());
      case TIME_WITHOUT_TIME_ZONE -> timeOfDay(json, type);
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp(json, type);
      case ARRAY -> {
        if (!(json instanceof List<?> list)) {
          throw misfit(json, type);
        }
        yield new GenericArrayData(list.stream().map(e -> convert(e, parts.get(0))).toArray());
      }
      case MAP -> map(json, type, parts.get(0), parts.get(1));
      case MULTISET -> map(json, type, parts.get(0), new IntType(false));
      case ROW, STRUCTURED_TYPE -> row(json, type);
      default -> throw misfit(json, type);
    };
  }

  private static GenericMapData map(
      Object json, LogicalType type, LogicalType keyType, LogicalType valueType) {
    boolean keysAreJson =
        FlatRowType.isRow(keyType)
            || FlatRowType.isDocument(keyType)
            || keyType.is(LogicalTypeRoot.ARRAY);
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    object(json, type)
        .forEach(
            (key, value) ->
                map.put(
                    convert(keysAreJson ? Json.parse((String) key) : key, keyType),
                    convert(value, valueType)));
    return new GenericMapData(map);
  }

  private static GenericRowData row(Object json, LogicalType type) {
    Map<?, ?> object = object(json, type);
    List<String> names = LogicalTypeChecks.getFieldNames(type);
    List<LogicalType> types = LogicalTypeChecks.getFieldTypes(type);
    GenericRowData row = new GenericRowData(names.size());
    for (int i = 0; i < names.size(); i++) {
      row.setField(i, convert(object.get(names.get(i)), types.get(i)));
    }
    return row;
  }

  private static DecimalData decimal(Object json, LogicalType type) {
    BigDecimal value = number(json, type).stripTrailingZeros();
    int precision = LogicalTypeChecks.getPrecision(type);
    int scale = LogicalTypeChecks.getScale(type);
    // Counting digits first keeps a huge exponent from being expanded.
    if (value.scale() > scale
        || (value.signum() != 0 && (long) value.precision() - value.scale() > precision - scale)) {
      throw misfit(json, type);
    }
    return Objects.requireNonNull(DecimalData.fromBigDecimal(value, precision, scale));
  }

  private static int timeOfDay(Object json, LogicalType type) {
    long nanos = LocalTime.parse(text(json, type).strip()).toNanoOfDay();
    if (nanos % 1_000_000 != 0) {
      throw misfit(json, type);
    }
    return (int) (nanos / 1_000_000);
  }

  private static TimestampData timestamp(Object json, LogicalType type) {
    TimestampData time = TimestampData.fromInstant(TimeParser.parseInstant(text(json, type)));
    if (TimestampData.isCompact(LogicalTypeChecks.getPrecision(type))
        && time.getNanoOfMillisecond() != 0) {
      throw misfit(json, type);
    }
    return time;
  }

  private static BigDecimal number(Object json, LogicalType type) {
    return json instanceof BigDecimal number ? number : new BigDecimal(text(json, type));
  }

  /** JSON keys are always text, so text is accepted for every scalar type. */
  private static String text(Object json, LogicalType type) {
    if (json instanceof Map || json instanceof List) {
      throw misfit(json, type);
    }
    return json.toString();
  }

  private static Map<?, ?> object(Object json, LogicalType type) {
    if (json instanceof Map<?, ?> object) {
      return object;
    }
    throw misfit(json, type);
  }

  private static IllegalArgumentException misfit(Object json, LogicalType type) {
    return new IllegalArgumentException("%.80s is not %s".formatted(json, type.asSummaryString()));
  }
}
