package io.qwp.client.egress.internal;

import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.Row;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.internal.DataFields;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Reads a column as the type of a field. A value that the field would change is an error. */
final class FieldReader {
  private static final Set<QwpType> INTEGERS =
      EnumSet.of(QwpType.BYTE, QwpType.SHORT, QwpType.INT, QwpType.LONG);
  private static final Set<QwpType> REALS = EnumSet.of(QwpType.FLOAT, QwpType.DOUBLE);
  private static final Set<QwpType> TIMES =
      EnumSet.of(QwpType.DATE, QwpType.TIMESTAMP, QwpType.TIMESTAMP_NANOS);
  private static final Set<QwpType> TEXTS =
      EnumSet.of(
          QwpType.VARCHAR,
          QwpType.SYMBOL,
          QwpType.CHAR,
          QwpType.IPV4,
          QwpType.UUID,
          QwpType.LONG256,
          QwpType.GEOHASH);

  /** The types that are read just as {@link Row#getObject} gives them. */
  private static final Map<Class<?>, QwpType> AS_THEY_ARE =
      Map.of(
          Boolean.class, QwpType.BOOLEAN,
          Character.class, QwpType.CHAR,
          UUID.class, QwpType.UUID,
          byte[].class, QwpType.BINARY,
          Long256.class, QwpType.LONG256,
          GeoHash.class, QwpType.GEOHASH,
          DoubleArray.class, QwpType.DOUBLE_ARRAY);

  private final int index;
  private final ResultColumn column;
  private final String field;
  private final Class<?> declared;

  /** Gives null for a value that does not fit. */
  private final Function<Row, @Nullable Object> reader;

  FieldReader(int index, ResultColumn column, String field, Class<?> declared) {
    this.index = index;
    this.column = column;
    this.field = field;
    this.declared = declared;
    reader = readerOf(MethodType.methodType(declared).wrap().returnType(), column.type());
  }

  /** Whether a field of this type takes one column, and is not a nested object. */
  static boolean isScalar(Class<?> type) {
    return type.isEnum() || AS_THEY_ARE.containsKey(type) || !DataFields.isPojo(type);
  }

  /** QuestDB has no NULL of some types, and gives false or 0 for a value that was never set. */
  boolean isUnset(Row row) {
    return switch (column.type()) {
      case BOOLEAN -> !row.getBoolean(index);
      case BYTE, SHORT -> row.getShort(index) == 0;
      case CHAR -> row.isNull(index) || row.getChar(index) == 0;
      default -> row.isNull(index);
    };
  }

  @Nullable Object read(Row row) {
    if (row.isNull(index) && !declared.isPrimitive()) {
      return null;
    }
    Object value = row.isNull(index) ? null : reader.apply(row);
    if (value == null) {
      throw new IllegalArgumentException(
          "column '%s' holds %s, which field '%s' of type %s cannot"
              .formatted(
                  column.name(),
                  row.isNull(index) ? "NULL" : row.getObject(index),
                  field,
                  declared.getTypeName()));
    }
    return value;
  }

  private Function<Row, @Nullable Object> readerOf(Class<?> type, QwpType stored) {
    if (AS_THEY_ARE.get(type) == stored) {
      return row -> row.getObject(index);
    }
    if (TEXTS.contains(stored) && (type == String.class || type == CharSequence.class)) {
      return row -> row.getString(index);
    }
    if (TEXTS.contains(stored) && type.isEnum()) {
      Map<String, Object> constants = new HashMap<>();
      for (Object constant : type.getEnumConstants()) {
        constants.put(((Enum<?>) constant).name(), constant);
      }
      return row -> constants.get(row.getString(index));
    }
    Function<Row, @Nullable Object> found = null;
    if (TIMES.contains(stored)) {
      found = timeReader(type);
    } else if (INTEGERS.contains(stored) || REALS.contains(stored) || stored.isDecimal()) {
      found = numberReader(type, stored);
    } else if (stored == QwpType.DOUBLE_ARRAY
        && (type == double[].class || type == double[][].class)) {
      found = row -> toArray(Objects.requireNonNull(row.getDoubleArray(index)), type);
    }
    if (found == null) {
      throw new IllegalArgumentException(
          "column '%s' is %s and cannot be read into field '%s' of type %s; change the field's type, or cast the column in SQL"
              .formatted(column.name(), stored, field, declared.getTypeName()));
    }
    return found;
  }

  private @Nullable Function<Row, @Nullable Object> timeReader(Class<?> type) {
    Function<Row, OffsetDateTime> inUtc =
        row -> Objects.requireNonNull(row.getInstant(index)).atOffset(ZoneOffset.UTC);
    if (type == Instant.class) {
      return row -> row.getInstant(index);
    }
    if (type == OffsetDateTime.class) {
      return inUtc::apply;
    }
    if (type == ZonedDateTime.class) {
      return row -> inUtc.apply(row).toZonedDateTime();
    }
    if (type == LocalDate.class) {
      return row -> {
        OffsetDateTime time = inUtc.apply(row);
        return time.toLocalTime().equals(LocalTime.MIDNIGHT) ? time.toLocalDate() : null;
      };
    }
    return type == Long.class ? row -> row.getLong(index) : null;
  }

  private @Nullable Function<Row, @Nullable Object> numberReader(Class<?> type, QwpType stored) {
    boolean isInteger = INTEGERS.contains(stored);
    if (type == BigDecimal.class && !REALS.contains(stored)) {
      return row -> isInteger ? BigDecimal.valueOf(row.getLong(index)) : row.getDecimal(index);
    }
    if (type == Double.class && !stored.isDecimal()) {
      return row -> exactDouble(row, isInteger);
    }
    if (type == Float.class && !stored.isDecimal()) {
      return row -> {
        Double value = exactDouble(row, isInteger);
        return value != null && Double.compare(value.floatValue(), value) == 0
            ? (Object) value.floatValue()
            : null;
      };
    }
    LongFunction<Number> box = isInteger ? integerBox(type) : null;
    if (box == null) {
      return null;
    }
    return row -> {
      Number value = box.apply(row.getLong(index));
      return value.longValue() == row.getLong(index) ? value : null;
    };
  }

  private @Nullable Double exactDouble(Row row, boolean isInteger) {
    if (!isInteger) {
      return row.getDouble(index);
    }
    long value = row.getLong(index);
    return (long) (double) value == value && value != Long.MAX_VALUE
        ? (Double) (double) value
        : null;
  }

  private static @Nullable LongFunction<Number> integerBox(Class<?> type) {
    if (type == Long.class) {
      return value -> value;
    }
    if (type == Integer.class) {
      return value -> (int) value;
    }
    if (type == Short.class) {
      return value -> (short) value;
    }
    return type == Byte.class ? value -> (byte) value : null;
  }

  private static @Nullable Object toArray(DoubleArray array, Class<?> type) {
    int[] shape = array.shape();
    double[] values = array.values();
    if (type == double[].class) {
      return shape.length == 1 ? values : null;
    }
    if (shape.length != 2) {
      return null;
    }
    double[][] matrix = new double[shape[0]][];
    Arrays.setAll(matrix, i -> Arrays.copyOfRange(values, i * shape[1], (i + 1) * shape[1]));
    return matrix;
  }
}
