package io.qwp.client;

import io.qwp.client.codec.TableBuffer;
import io.qwp.client.internal.values.Names;
import io.qwp.client.sender.internal.ObjectAppender;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.internal.DataFields;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link RowSchema} with a column for each field of a record or POJO that is not static or
 * transient. A nested one gives a column for each of its fields, such as {@code geo_lat}.
 *
 * <p>A field that holds an instant is the designated timestamp. Of several, {@link #at} must name
 * one. With none, the server's clock times the rows.
 */
public final class ClassSchemaBuilder<T> {
  private static final int DECIMAL_SCALE = 18;

  /** BYTE and SHORT have no NULL, so their boxes get wider columns. */
  private static final Map<Class<?>, QwpType> TYPES =
      Map.ofEntries(
          Map.entry(boolean.class, QwpType.BOOLEAN),
          Map.entry(Boolean.class, QwpType.BOOLEAN),
          Map.entry(byte.class, QwpType.BYTE),
          Map.entry(Byte.class, QwpType.INT),
          Map.entry(short.class, QwpType.SHORT),
          Map.entry(Short.class, QwpType.INT),
          Map.entry(int.class, QwpType.INT),
          Map.entry(Integer.class, QwpType.INT),
          Map.entry(long.class, QwpType.LONG),
          Map.entry(Long.class, QwpType.LONG),
          Map.entry(float.class, QwpType.FLOAT),
          Map.entry(Float.class, QwpType.FLOAT),
          Map.entry(double.class, QwpType.DOUBLE),
          Map.entry(Double.class, QwpType.DOUBLE),
          Map.entry(char.class, QwpType.CHAR),
          Map.entry(Character.class, QwpType.CHAR),
          Map.entry(String.class, QwpType.VARCHAR),
          Map.entry(CharSequence.class, QwpType.VARCHAR),
          Map.entry(UUID.class, QwpType.UUID),
          Map.entry(byte[].class, QwpType.BINARY),
          Map.entry(BigDecimal.class, QwpType.DECIMAL128),
          Map.entry(LocalDate.class, QwpType.DATE),
          Map.entry(Long256.class, QwpType.LONG256),
          Map.entry(GeoHash.class, QwpType.GEOHASH),
          Map.entry(double[].class, QwpType.DOUBLE_ARRAY),
          Map.entry(double[][].class, QwpType.DOUBLE_ARRAY),
          Map.entry(DoubleArray.class, QwpType.DOUBLE_ARRAY));

  /** A field with a column of its own, and the fields that lead to it. */
  private record Leaf(String name, List<Field> path, QwpType type) {
    Class<?> javaType() {
      return path.get(path.size() - 1).getType();
    }

    @Nullable Object of(Object row) {
      Object value = row;
      for (int i = 0; i < path.size() && value != null; i++) {
        value = DataFields.get(path.get(i), value);
      }
      if (value instanceof LocalDate date) {
        return date.atStartOfDay().toInstant(ZoneOffset.UTC);
      }
      return value instanceof Enum<?> constant ? constant.name() : value;
    }
  }

  private final Class<T> type;
  private final List<Leaf> leaves = new ArrayList<>();
  private final Set<Leaf> symbols = new HashSet<>();
  private @Nullable Leaf time;
  private ChronoUnit unit = ChronoUnit.NANOS;
  private boolean serverTime;
  private boolean snakeCase;

  ClassSchemaBuilder(Class<T> type) {
    if (!DataFields.isPojo(type)) {
      throw new IllegalArgumentException(
          type.getTypeName() + " is not a record or a POJO with fields; use RowSchema.builder()");
    }
    this.type = type;
    collect(type, "", List.of());
  }

  /** Writes these text fields as SYMBOL, as enums always are. */
  public ClassSchemaBuilder<T> symbols(String... fields) {
    for (String field : fields) {
      symbols.add(
          find(field, "text", leaf -> leaf.type == QwpType.VARCHAR || leaf.type == QwpType.SYMBOL));
    }
    return this;
  }

  /** Takes the designated timestamp from this field, which holds an instant. */
  public ClassSchemaBuilder<T> at(String field) {
    time = find(field, "an instant", leaf -> DataFields.isInstant(leaf.javaType()));
    return this;
  }

  /** Takes the designated timestamp from this field, which counts units since 1970. */
  public ClassSchemaBuilder<T> at(String field, ChronoUnit unit) {
    time = find(field, "a long", leaf -> leaf.type == QwpType.LONG);
    this.unit = unit;
    return this;
  }

  /** Lets the server's clock time the rows, and gives every field a column of its own name. */
  public ClassSchemaBuilder<T> atNow() {
    time = null;
    serverTime = true;
    return this;
  }

  /** Writes the field {@code tradeId} to the column {@code trade_id}. */
  public ClassSchemaBuilder<T> snakeCase() {
    snakeCase = true;
    return this;
  }

  /**
   * Builds the schema.
   *
   * @throws IllegalArgumentException if it is unclear which field is the row's time, or if two
   *     fields get the same column name
   */
  public RowSchema<T> build() {
    Leaf designated = time != null || serverTime ? time : onlyInstant();
    RowSchema.Builder<T> builder = RowSchema.builder();
    for (Leaf leaf : leaves) {
      if (!leaf.equals(designated)) {
        add(leaf, builder);
      }
    }
    if (designated != null) {
      ChronoUnit counted = unit;
      builder.endWith(
          (row, out) -> {
            Object value = designated.of(row);
            if (value instanceof Long count) {
              out.sender().at(count, counted);
            } else if (value instanceof TemporalAccessor instant) {
              out.sender().at(Instant.from(instant));
            } else {
              throw out.refuse(
                  TableBuffer.DESIGNATED_TIMESTAMP, "the field '" + designated.name + "' is null");
            }
          });
    } else if (serverTime) {
      // The caller chose server time, so every field is an ordinary column, even one called
      // "timestamp".
      builder.endWith((row, out) -> out.sender().session().endRow());
    }
    return builder.build();
  }

  private void add(Leaf leaf, RowSchema.Builder<T> builder) {
    String column =
        snakeCase
            ? leaf.name.replaceAll("([\\p{Ll}\\d])(\\p{Lu})", "$1_$2").toLowerCase(Locale.ROOT)
            : leaf.name;
    Field outermost = leaf.path.get(0);
    // The most common primitives are read without boxing.
    if (outermost.getType() == long.class) {
      builder.longColumn(column, row -> DataFields.getLong(outermost, row));
    } else if (outermost.getType() == int.class) {
      builder.intColumn(column, row -> (int) DataFields.getLong(outermost, row));
    } else if (outermost.getType() == double.class) {
      builder.doubleColumn(column, row -> DataFields.getDouble(outermost, row));
    } else {
      builder.add(
          column,
          symbols.contains(leaf) ? QwpType.SYMBOL : leaf.type,
          leaf.type.isDecimal() ? DECIMAL_SCALE : ObjectAppender.FROM_VALUE,
          leaf::of);
    }
  }

  private void collect(Class<?> owner, String prefix, List<Field> outer) {
    for (Field field : DataFields.opened(owner)) {
      String name = prefix + field.getName();
      List<Field> path = Stream.concat(outer.stream(), Stream.of(field)).toList();
      Class<?> javaType = field.getType();
      QwpType column = javaType.isEnum() ? QwpType.SYMBOL : TYPES.get(javaType);
      if (DataFields.isInstant(javaType)) {
        leaves.add(new Leaf(name, path, QwpType.TIMESTAMP_NANOS));
      } else if (column != null) {
        leaves.add(new Leaf(name, path, column));
      } else if (DataFields.isPojo(javaType)
          && !DataFields.isDocument(javaType)
          && !outer.contains(field)) {
        collect(javaType, name + "_", path);
      } else {
        throw new IllegalArgumentException(
            "field '%s' of %s is a %s, which has no column type; %s, or use RowSchema.builder()"
                .formatted(
                    name,
                    type.getName(),
                    javaType.getTypeName(),
                    javaType == LocalDateTime.class
                        ? "make it an Instant, so that its time zone is no guess"
                        : "change its type, make it transient"));
      }
    }
  }

  private @Nullable Leaf onlyInstant() {
    List<Leaf> instants =
        leaves.stream().filter(leaf -> DataFields.isInstant(leaf.javaType())).toList();
    if (instants.size() > 1) {
      throw new IllegalArgumentException(
          "%s has the times %s; choose the designated timestamp with RowSchema.builder(%s.class).at(...)"
              .formatted(
                  type.getName(),
                  instants.stream().map(Leaf::name).toList(),
                  type.getSimpleName()));
    }
    // A server takes a number in the column of its designated timestamp for microseconds.
    if (instants.isEmpty()
        && leaves.stream().anyMatch(leaf -> leaf.name.equalsIgnoreCase(Names.DEFAULT_TIMESTAMP))) {
      throw new IllegalArgumentException(
          "field 'timestamp' of %s has the name of a new table's designated timestamp, and is no Instant; give its unit with RowSchema.builder(%s.class).at(\"timestamp\", ChronoUnit.MILLIS), or choose atNow() if it is an ordinary column"
              .formatted(type.getName(), type.getSimpleName()));
    }
    return instants.isEmpty() ? null : instants.get(0);
  }

  private Leaf find(String field, String kind, Predicate<Leaf> fits) {
    List<Leaf> fitting = leaves.stream().filter(fits).toList();
    return fitting.stream()
        .filter(leaf -> leaf.name.equalsIgnoreCase(field.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s has no field '%s' that holds %s; it has %s"
                        .formatted(
                            type.getName(),
                            field,
                            kind,
                            fitting.stream().map(Leaf::name).toList())));
  }
}
