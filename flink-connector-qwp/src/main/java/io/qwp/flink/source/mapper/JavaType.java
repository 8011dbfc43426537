package io.qwp.flink.source.mapper;

import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.types.internal.ClassShape;
import io.qwp.client.types.internal.DataFields;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.utils.ClassDataTypeConverter;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** The table type that a class's field is read as, and the conversion to the field's own type. */
record JavaType(DataType dataType, UnaryOperator<Object> convert) {
  private static final int DEFAULT_SCALE = 18;

  /**
   * Throws {@link IllegalArgumentException} if the type cannot be read.
   *
   * @param name the flat name of the field
   * @param columnTypes the stored type for a flat name, or null
   * @param outer the classes that the field lies in
   */
  static JavaType of(
      Type type,
      String name,
      Function<String, @Nullable ColumnType> columnTypes,
      List<Class<?>> outer) {
    Type raw = type instanceof ParameterizedType generic ? generic.getRawType() : type;
    if (!(raw instanceof Class<?> javaClass) || outer.contains(javaClass)) {
      throw unfit(name, type);
    }
    Function<Type, JavaType> part = inner -> of(inner, name, unused -> null, outer);
    if (javaClass == BigDecimal.class) {
      ColumnType stored = columnTypes.apply(name);
      int scale =
          Math.min(stored == null ? DEFAULT_SCALE : stored.scale(), DecimalType.MAX_PRECISION);
      return new JavaType(DataTypes.DECIMAL(DecimalType.MAX_PRECISION, scale), value -> value);
    }
    if (javaClass.isEnum()) {
      return new JavaType(DataTypes.STRING(), text -> constant(javaClass, text));
    }
    if (javaClass == UUID.class) {
      return new JavaType(DataTypes.STRING(), text -> UUID.fromString((String) text));
    }
    if (type instanceof ParameterizedType generic && DataFields.isDocument(javaClass)) {
      List<JavaType> parts = Stream.of(generic.getActualTypeArguments()).map(part).toList();
      if (javaClass.isAssignableFrom(LinkedHashMap.class)) {
        return map(parts.get(0), parts.get(1));
      }
      if (javaClass.isAssignableFrom(ArrayList.class)
          || javaClass.isAssignableFrom(LinkedHashSet.class)) {
        return collection(parts.get(0), Set.class.isAssignableFrom(javaClass));
      }
    }
    DataType known = ClassDataTypeConverter.extractDataType(javaClass).orElse(null);
    if (known != null && !(javaClass.isArray() && javaClass.getComponentType().isEnum())) {
      return new JavaType(known, value -> value);
    }
    if (javaClass.isArray()) {
      return array(part.apply(javaClass.getComponentType()), javaClass.getComponentType());
    }
    if (DataFields.isPojo(javaClass)) {
      return pojo(new ClassShape<>(javaClass), name, columnTypes, with(outer, javaClass));
    }
    throw unfit(name, type);
  }

  @Nullable Object fromTable(@Nullable Object value) {
    return value == null ? null : convert.apply(value);
  }

  /** Makes an object from a table's row, whose values the fields' types convert. */
  static <T> T create(ClassShape<T> shape, Row row, List<JavaType> types) {
    @Nullable Object[] values = new Object[types.size()];
    Arrays.setAll(values, i -> types.get(i).fromTable(row.getField(i)));
    return shape.create(values);
  }

  private static JavaType pojo(
      ClassShape<?> shape,
      String name,
      Function<String, @Nullable ColumnType> columnTypes,
      List<Class<?>> outer) {
    List<JavaType> types = new ArrayList<>();
    List<DataTypes.Field> fields = new ArrayList<>();
    for (var field : shape.fields()) {
      JavaType type = of(field.getGenericType(), name + "." + field.getName(), columnTypes, outer);
      types.add(type);
      fields.add(DataTypes.FIELD(field.getName(), type.dataType()));
    }
    return new JavaType(DataTypes.ROW(fields), row -> create(shape, (Row) row, types));
  }

  private static JavaType map(JavaType key, JavaType value) {
    return new JavaType(
        DataTypes.MAP(key.dataType(), value.dataType()),
        stored -> {
          Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
          ((Map<?, ?>) stored).forEach((k, v) -> map.put(key.fromTable(k), value.fromTable(v)));
          return map;
        });
  }

  private static JavaType collection(JavaType element, boolean isSet) {
    return new JavaType(
        DataTypes.ARRAY(element.dataType()),
        stored -> {
          Collection<@Nullable Object> values = isSet ? new LinkedHashSet<>() : new ArrayList<>();
          for (Object value : (Object[]) stored) {
            values.add(element.fromTable(value));
          }
          return values;
        });
  }

  private static JavaType array(JavaType element, Class<?> elementClass) {
    return new JavaType(
        DataTypes.ARRAY(element.dataType()),
        stored -> {
          Object[] values = (Object[]) stored;
          Object array = Array.newInstance(elementClass, values.length);
          for (int i = 0; i < values.length; i++) {
            Array.set(array, i, element.fromTable(values[i]));
          }
          return array;
        });
  }

  private static Object constant(Class<?> enumClass, Object name) {
    for (Object constant : enumClass.getEnumConstants()) {
      if (((Enum<?>) constant).name().equals(name)) {
        return constant;
      }
    }
    throw new IllegalArgumentException(
        "'%s' is not a constant of %s.".formatted(name, enumClass.getName()));
  }

  private static List<Class<?>> with(List<Class<?>> classes, Class<?> another) {
    List<Class<?>> all = new ArrayList<>(classes);
    all.add(another);
    return all;
  }

  private static IllegalArgumentException unfit(String name, Type type) {
    return new IllegalArgumentException(
        "Column '%s' cannot be read as %s. Change the field's type, or build the source with a BatchMapper."
            .formatted(name, type.getTypeName()));
  }
}
