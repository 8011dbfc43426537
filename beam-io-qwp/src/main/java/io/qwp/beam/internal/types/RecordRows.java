package io.qwp.beam.internal.types;

import static java.util.Objects.requireNonNull;
import static java.util.function.UnaryOperator.identity;

import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.schemas.logicaltypes.Timestamp;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** Converts between Java records and rows, because Beam does not infer schemas for records. */
public final class RecordRows<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final FieldType INSTANT = FieldType.logicalType(Timestamp.NANOS);

  private static final Map<Class<?>, FieldType> UNCHANGED =
      Map.ofEntries(
          Map.entry(Boolean.class, FieldType.BOOLEAN),
          Map.entry(Byte.class, FieldType.BYTE),
          Map.entry(Short.class, FieldType.INT16),
          Map.entry(Integer.class, FieldType.INT32),
          Map.entry(Long.class, FieldType.INT64),
          Map.entry(Float.class, FieldType.FLOAT),
          Map.entry(Double.class, FieldType.DOUBLE),
          Map.entry(BigDecimal.class, FieldType.DECIMAL),
          Map.entry(String.class, FieldType.STRING),
          Map.entry(byte[].class, FieldType.BYTES),
          Map.entry(UUID.class, FieldType.logicalType(SqlTypes.UUID)),
          Map.entry(Instant.class, INSTANT),
          Map.entry(org.joda.time.Instant.class, FieldType.DATETIME),
          Map.entry(LocalDate.class, FieldType.logicalType(SqlTypes.DATE)),
          Map.entry(LocalTime.class, FieldType.logicalType(SqlTypes.TIME)),
          Map.entry(LocalDateTime.class, FieldType.logicalType(SqlTypes.DATETIME)));

  private final Class<T> type;
  private transient volatile @Nullable Mapping mapping;

  /**
   * The Beam type of a record component, and the functions that convert its non-null values in both
   * directions.
   */
  private record Mapping(FieldType type, UnaryOperator<Object> in, UnaryOperator<Object> out) {
    @Nullable Object toField(@Nullable Object value) {
      return value == null ? null : in.apply(value);
    }

    @Nullable Object fromField(@Nullable Object value) {
      return value == null ? null : out.apply(value);
    }
  }

  RecordRows(Class<T> type) {
    this.type = type;
  }

  /**
   * Returns a schema coder for the record. Throws {@link IllegalArgumentException} if a component
   * has a type that no Beam field can hold.
   */
  public static <T> SchemaCoder<T> coderOf(Class<T> type) {
    RecordRows<T> records = new RecordRows<>(type);
    return SchemaCoder.of(
        records.schema(), TypeDescriptor.of(type), records::toRow, records::fromRow);
  }

  Schema schema() {
    return requireNonNull(mapping().type.getRowSchema());
  }

  Row toRow(T element) {
    return (Row) mapping().in.apply(element);
  }

  private T fromRow(Row row) {
    return type.cast(mapping().out.apply(row));
  }

  private Mapping mapping() {
    Mapping known = mapping;
    if (known == null) {
      known = ofRecord(TypeDescriptor.of(type), Set.of());
      mapping = known;
    }
    return known;
  }

  private static Mapping of(TypeDescriptor<?> type, String name, Set<Class<?>> enclosing) {
    Mapping values = ofValues(type, name, enclosing);
    return new Mapping(
        values.type.withNullable(!type.getRawType().isPrimitive()), values.in, values.out);
  }

  private static Mapping ofValues(TypeDescriptor<?> type, String name, Set<Class<?>> enclosing) {
    Class<?> raw = MethodType.methodType(type.getRawType()).wrap().returnType();
    FieldType unchanged = UNCHANGED.get(raw);
    if (unchanged != null) {
      return new Mapping(unchanged, identity(), identity());
    } else if (raw == OffsetDateTime.class) {
      return new Mapping(
          INSTANT,
          value -> ((OffsetDateTime) value).toInstant(),
          value -> ((Instant) value).atOffset(ZoneOffset.UTC));
    } else if (raw == ZonedDateTime.class) {
      return new Mapping(
          INSTANT,
          value -> ((ZonedDateTime) value).toInstant(),
          value -> ((Instant) value).atZone(ZoneOffset.UTC));
    } else if (raw.isEnum()) {
      return ofEnum((Enum<?>[]) raw.getEnumConstants());
    } else if (raw.isRecord() && !enclosing.contains(raw)) {
      return ofRecord(type, enclosing);
    } else if (raw.isArray()) {
      Mapping items = of(requireNonNull(type.getComponentType()), name, enclosing);
      return ofArray(items, raw.getComponentType());
    } else if (raw == List.class || raw == Collection.class || raw == Set.class) {
      return ofCollection(of(argument(type, 0), name, enclosing), raw == Set.class);
    } else if (raw == Map.class) {
      return ofMap(
          ofValues(argument(type, 0), name, enclosing), of(argument(type, 1), name, enclosing));
    }
    throw new IllegalArgumentException(
        "Record component '%s' holds %s, which %s. Convert it, or leave it out of the record."
            .formatted(name, raw.getName(), raw.isRecord() ? "contains itself" : "has no column"));
  }

  private static TypeDescriptor<?> argument(TypeDescriptor<?> type, int index) {
    return type.resolveType(type.getRawType().getTypeParameters()[index]);
  }

  private static Mapping ofEnum(Enum<?>[] constants) {
    EnumerationType names = EnumerationType.create(Stream.of(constants).map(Enum::name).toList());
    return new Mapping(
        FieldType.logicalType(names),
        value -> names.valueOf(((Enum<?>) value).name()),
        value -> constants[((EnumerationType.Value) value).getValue()]);
  }

  private static Mapping ofArray(Mapping items, Class<?> itemClass) {
    return new Mapping(
        FieldType.array(items.type),
        array ->
            IntStream.range(0, Array.getLength(array))
                .mapToObj(i -> items.toField(Array.get(array, i)))
                .toList(),
        value -> {
          List<?> list = (List<?>) value;
          Object array = Array.newInstance(itemClass, list.size());
          for (int i = 0; i < list.size(); i++) {
            Array.set(array, i, items.fromField(list.get(i)));
          }
          return array;
        });
  }

  private static Mapping ofCollection(Mapping items, boolean isSet) {
    return new Mapping(
        FieldType.array(items.type),
        value -> ((Collection<?>) value).stream().map(items::toField).toList(),
        value -> {
          List<?> list = ((Collection<?>) value).stream().map(items::fromField).toList();
          return isSet ? Collections.unmodifiableSet(new LinkedHashSet<>(list)) : list;
        });
  }

  private static Mapping ofMap(Mapping keys, Mapping values) {
    return new Mapping(
        FieldType.map(keys.type, values.type),
        map -> convert((Map<?, ?>) map, keys::toField, values::toField),
        map -> convert((Map<?, ?>) map, keys::fromField, values::fromField));
  }

  private static Map<@Nullable Object, @Nullable Object> convert(
      Map<?, ?> map, UnaryOperator<@Nullable Object> key, UnaryOperator<@Nullable Object> value) {
    Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
    map.forEach((k, v) -> converted.put(key.apply(k), value.apply(v)));
    return converted;
  }

  private static Mapping ofRecord(TypeDescriptor<?> type, Set<Class<?>> enclosing) {
    Set<Class<?>> inside = new HashSet<>(enclosing);
    inside.add(type.getRawType());
    RecordComponent[] components = type.getRawType().getRecordComponents();
    Mapping[] fields = new Mapping[components.length];
    Method[] accessors = new Method[components.length];
    Schema.Builder builder = Schema.builder();
    for (int i = 0; i < fields.length; i++) {
      String name = components[i].getName();
      fields[i] = of(type.resolveType(components[i].getGenericType()), name, inside);
      accessors[i] = components[i].getAccessor();
      builder.addField(name, fields[i].type);
    }
    Class<?>[] parameters =
        Stream.of(components).map(RecordComponent::getType).toArray(Class[]::new);
    Constructor<?> constructor = call(() -> type.getRawType().getDeclaredConstructor(parameters));
    constructor.setAccessible(true);
    AccessibleObject.setAccessible(accessors, true);
    Schema schema = builder.build();
    return new Mapping(
        FieldType.row(schema),
        element ->
            Row.withSchema(schema).attachValues(call(() -> read(element, accessors, fields))),
        row -> {
          Object[] values = new Object[fields.length];
          Arrays.setAll(values, i -> fields[i].fromField(((Row) row).getValue(i)));
          return call(() -> constructor.newInstance(values));
        });
  }

  private static Object[] read(Object element, Method[] accessors, Mapping[] fields)
      throws ReflectiveOperationException {
    Object[] values = new Object[fields.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = fields[i].toField(accessors[i].invoke(element));
    }
    return values;
  }

  private interface Reflective<R> {
    R call() throws ReflectiveOperationException;
  }

  private static <R> R call(Reflective<R> work) {
    try {
      return work.call();
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("A record's own code failed: " + e.getCause(), e);
    }
  }
}
