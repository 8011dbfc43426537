package io.qwp.flink.sink.internal;

import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.value.internal.TimeParser;
import io.qwp.client.table.write.RowWriter;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.jspecify.annotations.Nullable;

/** Maps Java's scalar types to column types, and writes their values. */
final class JavaValues implements Serializable {
  private static final long serialVersionUID = 1L;

  /** BYTE and SHORT columns cannot hold NULL, so boxed bytes and shorts get wider columns. */
  private static final Map<Class<?>, ColumnType> COLUMNS =
      Map.ofEntries(
          Map.entry(boolean.class, ColumnType.BOOLEAN),
          Map.entry(Boolean.class, ColumnType.BOOLEAN),
          Map.entry(byte.class, ColumnType.BYTE),
          Map.entry(Byte.class, ColumnType.INT),
          Map.entry(short.class, ColumnType.SHORT),
          Map.entry(Short.class, ColumnType.INT),
          Map.entry(int.class, ColumnType.INT),
          Map.entry(Integer.class, ColumnType.INT),
          Map.entry(long.class, ColumnType.LONG),
          Map.entry(Long.class, ColumnType.LONG),
          Map.entry(float.class, ColumnType.FLOAT),
          Map.entry(Float.class, ColumnType.FLOAT),
          Map.entry(double.class, ColumnType.DOUBLE),
          Map.entry(Double.class, ColumnType.DOUBLE),
          Map.entry(char.class, ColumnType.CHAR),
          Map.entry(Character.class, ColumnType.CHAR),
          Map.entry(String.class, ColumnType.VARCHAR),
          Map.entry(CharSequence.class, ColumnType.VARCHAR),
          Map.entry(LocalTime.class, ColumnType.VARCHAR),
          Map.entry(UUID.class, ColumnType.UUID),
          Map.entry(byte[].class, ColumnType.BINARY),
          Map.entry(BigDecimal.class, ColumnType.decimal(38, 18)),
          Map.entry(LocalDate.class, ColumnType.DATE),
          Map.entry(Instant.class, ColumnType.TIMESTAMP_NS),
          Map.entry(LocalDateTime.class, ColumnType.TIMESTAMP_NS),
          Map.entry(OffsetDateTime.class, ColumnType.TIMESTAMP_NS),
          Map.entry(ZonedDateTime.class, ColumnType.TIMESTAMP_NS));

  private final ArrayDataWriter arrays = new ArrayDataWriter();

  /** Whether QuestDB has a column for the type. */
  static boolean isScalar(Class<?> type) {
    return columnFor(type) != null;
  }

  /** Adds a field of a type that {@link #isScalar}, and returns its position. */
  static int add(String name, Class<?> type, FlatFields.Builder fields) {
    ColumnType column = Objects.requireNonNull(columnFor(type));
    return type == LocalDateTime.class
        ? fields.addLocalTime(name, column)
        : fields.add(name, column);
  }

  private static @Nullable ColumnType columnFor(Class<?> type) {
    Class<?> element = type;
    while (element.isArray()) {
      element = element.getComponentType();
    }
    if (type.isArray() && (element == double.class || element == Double.class)) {
      return ColumnType.doubleArray(dimensions(type));
    }
    return type.isEnum() ? ColumnType.SYMBOL : COLUMNS.get(type);
  }

  void put(int field, Object value, RowWriter out) {
    if (value instanceof String text) {
      out.putString(field, text);
    } else if (value instanceof Double || value instanceof Float) {
      out.putDouble(field, ((Number) value).doubleValue());
    } else if (value instanceof BigDecimal decimal) {
      out.putDecimal(field, decimal);
    } else if (value instanceof Number integer) {
      out.putLong(field, integer.longValue());
    } else if (value instanceof Boolean bool) {
      out.putBoolean(field, bool);
    } else if (value instanceof Enum<?> constant) {
      out.putString(field, constant.name());
    } else if (value instanceof byte[] bytes) {
      out.putBytes(field, bytes, 0, bytes.length);
    } else if (value instanceof UUID
        || value instanceof Character
        || value instanceof CharSequence) {
      out.putString(field, value.toString());
    } else if (value instanceof LocalTime time) {
      out.putString(field, TimeParser.format(time));
    } else if (value.getClass().isArray()) {
      arrays.put(toArrayData(value), dimensions(value.getClass()), field, out);
    } else {
      out.putInstant(field, toInstant(value));
    }
  }

  /** A time without a zone is put as if it were in UTC. */
  private static Instant toInstant(Object value) {
    if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC);
    }
    if (value instanceof LocalDate date) {
      return date.atStartOfDay().toInstant(ZoneOffset.UTC);
    }
    return Instant.from((TemporalAccessor) value);
  }

  private static int dimensions(Class<?> type) {
    return type.isArray() ? 1 + dimensions(type.getComponentType()) : 0;
  }

  private static ArrayData toArrayData(Object array) {
    if (array instanceof double[] elements) {
      return new GenericArrayData(elements);
    }
    if (array instanceof Double[] elements) {
      return new GenericArrayData(elements);
    }
    Object[] inner = (Object[]) array;
    Object[] converted = new Object[inner.length];
    for (int i = 0; i < inner.length; i++) {
      if (inner[i] != null) {
        converted[i] = toArrayData(inner[i]);
      }
    }
    return new GenericArrayData(converted);
  }
}
