package io.qwp.beam.internal.types;

import static java.util.Objects.requireNonNull;

import io.qwp.client.table.value.internal.Json;
import io.qwp.client.table.value.internal.TimeParser;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Converts between JSON and the values that have no column type, such as maps and most lists. */
final class Documents {
  private Documents() {}

  static FieldWriter.Putter putter(FieldType type) {
    return (row, field, value) -> row.putDocument(field, requireNonNull(toJava(type, value)));
  }

  /**
   * Parses JSON text as a value of the type. Throws {@link IllegalArgumentException} if the text is
   * not JSON or has another structure.
   */
  static Object parse(FieldType type, String text) {
    Object value;
    try {
      value = fromJson(type.withNullable(false), Json.parse(text));
    } catch (ClassCastException | ArithmeticException | DateTimeException e) {
      throw new IllegalArgumentException("its JSON does not fit " + type, e);
    }
    return requireNonNull(value);
  }

  private static @Nullable Object toJava(@Nullable FieldType declared, @Nullable Object value) {
    FieldType type = requireNonNull(declared);
    LogicalType<Object, Object> logical = logicalOf(type);
    if (value == null || value instanceof Temporal || value instanceof UUID) {
      return value;
    } else if (value instanceof org.joda.time.ReadableInstant time) {
      return Instant.ofEpochMilli(time.getMillis());
    } else if (type.getLogicalType() instanceof EnumerationType names) {
      return names.toString((EnumerationType.Value) value);
    } else if (logical != null) {
      return toJava(logical.getBaseType(), logical.toBaseType(value));
    } else if (value instanceof Iterable<?> items) {
      List<@Nullable Object> list = new ArrayList<>();
      items.forEach(item -> list.add(toJava(type.getCollectionElementType(), item)));
      return list;
    }
    Map<@Nullable Object, @Nullable Object> object = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (k, v) -> object.put(toJava(type.getMapKeyType(), k), toJava(type.getMapValueType(), v)));
    } else if (value instanceof Row row) {
      for (int i = 0; i < row.getFieldCount(); i++) {
        Field field = row.getSchema().getField(i);
        object.put(field.getName(), toJava(field.getType(), row.getValue(i)));
      }
    } else {
      return value;
    }
    return object;
  }

  private static @Nullable Object fromJson(@Nullable FieldType declared, @Nullable Object json) {
    FieldType type = requireNonNull(declared);
    if (json == null) {
      if (!Nullability.allowsNull(type)) {
        throw new IllegalArgumentException("its JSON has null where the field allows none");
      }
      return null;
    }
    return switch (type.getTypeName()) {
      case BOOLEAN -> (Boolean) json;
      case BYTE -> number(json).byteValueExact();
      case INT16 -> number(json).shortValueExact();
      case INT32 -> number(json).intValueExact();
      case INT64 -> number(json).longValueExact();
      // NaN and the infinities are stored as strings.
      case FLOAT -> Float.valueOf(json.toString());
      case DOUBLE -> Double.valueOf(json.toString());
      case DECIMAL -> number(json);
      case STRING -> (String) json;
      case BYTES -> Base64.getDecoder().decode((String) json);
      case DATETIME, LOGICAL_TYPE -> logicalFromJson(type, json);
      case ARRAY, ITERABLE ->
          ((List<?>) json)
              .stream().map(item -> fromJson(type.getCollectionElementType(), item)).toList();
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        ((Map<?, ?>) json)
            .forEach(
                (k, v) ->
                    map.put(
                        keyFromJson(requireNonNull(type.getMapKeyType()), (String) k),
                        fromJson(type.getMapValueType(), v)));
        yield map;
      }
      case ROW -> {
        Schema schema = requireNonNull(type.getRowSchema());
        Map<?, ?> object = (Map<?, ?>) json;
        yield Row.withSchema(schema)
            .attachValues(
                schema.getFields().stream()
                    .map(field -> fromJson(field.getType(), object.get(field.getName())))
                    .toArray());
      }
    };
  }

  /** Parses a map key. A key that is not a string is stored as its JSON text. */
  private static @Nullable Object keyFromJson(FieldType type, String key) {
    TypeName name = type.getTypeName();
    boolean isText =
        name == TypeName.STRING
            || name == TypeName.BYTES
            || name.isDateType()
            || name.isLogicalType();
    return fromJson(type, isText ? key : Json.parse(key));
  }

  private static @Nullable Object logicalFromJson(FieldType type, Object json) {
    TimeType time = TimeType.of(type);
    if (time != null) {
      return time.fromInstant().apply(TimeParser.parseInstant((String) json));
    } else if (type.isLogicalType(SqlTypes.TIME.getIdentifier())) {
      return LocalTime.parse((String) json);
    } else if (type.isLogicalType(SqlTypes.UUID.getIdentifier())) {
      return UUID.fromString((String) json);
    } else if (type.getLogicalType() instanceof EnumerationType names) {
      return names.valueOf((String) json);
    }
    LogicalType<Object, Object> logical = requireNonNull(logicalOf(type));
    return logical.toInputType(requireNonNull(fromJson(logical.getBaseType(), json)));
  }

  private static BigDecimal number(Object json) {
    return json instanceof BigDecimal exact ? exact : new BigDecimal(json.toString());
  }

  @SuppressWarnings("unchecked") // A field holds only values of its type's classes.
  static @Nullable LogicalType<Object, Object> logicalOf(FieldType type) {
    return (LogicalType<Object, Object>) type.getLogicalType();
  }
}
