package io.qwp.beam.internal.types;

import static java.util.Objects.requireNonNull;
import static java.util.function.UnaryOperator.identity;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.extensions.avro.coders.AvroCoder;
import org.apache.beam.sdk.extensions.avro.schemas.utils.AvroUtils;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.FixedBytes;
import org.apache.beam.sdk.schemas.logicaltypes.FixedPrecisionNumeric;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.schemas.logicaltypes.Timestamp;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Converts Avro records to rows. Beam's own conversion is not used, because it turns most of Avro's
 * time types into plain numbers and drops a decimal's precision and scale.
 */
final class AvroRows<T> implements SerializableFunction<T, Row> {
  private static final long serialVersionUID = 1L;

  /** Converts the classes that Avro's generated code uses for logical types. */
  private static final GenericData CONVERSIONS = new GenericData();

  static {
    AvroUtils.addLogicalTypeConversions(CONVERSIONS);
  }

  private final String avroSchema;
  private transient volatile @Nullable Mapping mapping;

  /** The Beam type of a field, and the function that converts its non-null values. */
  private record Mapping(FieldType type, UnaryOperator<Object> convert) {
    @Nullable Object toField(@Nullable Object value) {
      return value == null ? null : convert.apply(value);
    }
  }

  private AvroRows(org.apache.avro.Schema schema) {
    avroSchema = schema.toString();
  }

  static <T> ElementRows<T> of(Coder<T> coder) {
    AvroRows<T> rows = new AvroRows<>(schemaOf(coder));
    return new ElementRows<>(requireNonNull(rows.mapping().type.getRowSchema()), rows);
  }

  @Override
  public Row apply(T element) {
    return (Row) mapping().convert.apply(element);
  }

  private Mapping mapping() {
    Mapping known = mapping;
    if (known == null) {
      known = ofRecord(new org.apache.avro.Schema.Parser().parse(avroSchema), Set.of());
      mapping = known;
    }
    return known;
  }

  private static org.apache.avro.Schema schemaOf(Coder<?> coder) {
    Class<?> type = coder.getEncodedTypeDescriptor().getRawType();
    if (coder instanceof AvroCoder<?> avro) {
      return avro.getSchema();
    } else if (SpecificRecord.class.isAssignableFrom(type)) {
      return new SpecificData(type.getClassLoader()).getSchema(type);
    } else if (coder instanceof SchemaCoder<?> beam) {
      // This coder does not expose its Avro schema, so take it from a record that the coder
      // makes.
      Row sample = (Row) sample(FieldType.row(beam.getSchema()));
      return ((GenericRecord) beam.getFromRowFunction().apply(sample)).getSchema();
    }
    throw new IllegalArgumentException(
        "The schema of the Avro records is not known. Call setCoder(AvroCoder.of(schema)) on them.");
  }

  private static @Nullable Object sample(FieldType type) {
    if (Nullability.allowsNull(type)) {
      return null;
    } else if (type.getLogicalType() instanceof EnumerationType names) {
      return names.valueOf(names.getValues().get(0));
    } else if (type.getLogicalType() instanceof FixedBytes bytes) {
      return new byte[bytes.getLength()];
    }
    TimeType time = TimeType.of(type);
    if (time != null) {
      return time.fromInstant().apply(Instant.EPOCH);
    }
    return switch (type.getTypeName()) {
      case BOOLEAN -> false;
      case INT32 -> 0;
      case INT64 -> 0L;
      case FLOAT -> 0f;
      case DOUBLE -> 0d;
      case DECIMAL -> BigDecimal.ZERO;
      case STRING -> new UUID(0, 0).toString();
      case BYTES -> new byte[0];
      case ARRAY, ITERABLE -> List.of();
      case MAP -> Map.of();
      case ROW -> {
        Schema schema = requireNonNull(type.getRowSchema());
        yield Row.withSchema(schema)
            .attachValues(schema.getFields().stream().map(f -> sample(f.getType())).toArray());
      }
      default -> throw new IllegalArgumentException(unsupported(type.toString(), "a union"));
    };
  }

  private static Mapping of(org.apache.avro.Schema schema, String name, Set<String> enclosing) {
    List<org.apache.avro.Schema> choices =
        (schema.isUnion() ? schema.getTypes() : List.of(schema))
            .stream().filter(choice -> !choice.isNullable()).toList();
    if (choices.size() != 1) {
      throw new IllegalArgumentException(unsupported(name, "the union " + schema));
    }
    Mapping logical = ofLogical(choices.get(0));
    Mapping values = logical != null ? logical : ofPlain(choices.get(0), name, enclosing);
    return new Mapping(values.type.withNullable(schema.isNullable()), values.convert);
  }

  private static Mapping ofPlain(
      org.apache.avro.Schema schema, String name, Set<String> enclosing) {
    return switch (schema.getType()) {
      case BOOLEAN -> new Mapping(FieldType.BOOLEAN, identity());
      case INT -> new Mapping(FieldType.INT32, identity());
      case LONG -> new Mapping(FieldType.INT64, identity());
      case FLOAT -> new Mapping(FieldType.FLOAT, identity());
      case DOUBLE -> new Mapping(FieldType.DOUBLE, identity());
      case STRING -> new Mapping(FieldType.STRING, Object::toString);
      case BYTES, FIXED -> new Mapping(FieldType.BYTES, AvroRows::bytesOf);
      case ENUM -> {
        EnumerationType names = EnumerationType.create(schema.getEnumSymbols());
        yield new Mapping(FieldType.logicalType(names), value -> names.valueOf(value.toString()));
      }
      case ARRAY -> {
        Mapping items = of(schema.getElementType(), name, enclosing);
        yield new Mapping(
            FieldType.array(items.type),
            value -> ((Collection<?>) value).stream().map(items::toField).toList());
      }
      case MAP -> ofMap(of(schema.getValueType(), name, enclosing));
      case RECORD -> {
        if (enclosing.contains(schema.getFullName())) {
          throw new IllegalArgumentException(unsupported(name, "a record that contains itself"));
        }
        yield ofRecord(schema, enclosing);
      }
      case UNION, NULL -> throw new AssertionError(schema);
    };
  }

  private static Mapping ofMap(Mapping values) {
    return new Mapping(
        FieldType.map(FieldType.STRING, values.type),
        map -> {
          Map<String, @Nullable Object> converted = new LinkedHashMap<>();
          ((Map<?, ?>) map).forEach((k, v) -> converted.put(k.toString(), values.toField(v)));
          return converted;
        });
  }

  private static Mapping ofRecord(org.apache.avro.Schema record, Set<String> enclosing) {
    Set<String> inside = new HashSet<>(enclosing);
    inside.add(record.getFullName());
    Mapping[] fields = new Mapping[record.getFields().size()];
    Schema.Builder builder = Schema.builder();
    for (org.apache.avro.Schema.Field field : record.getFields()) {
      fields[field.pos()] = of(field.schema(), field.name(), inside);
      builder.addField(field.name(), fields[field.pos()].type);
    }
    Schema schema = builder.build();
    return new Mapping(
        FieldType.row(schema),
        element -> {
          Object[] values = new Object[fields.length];
          Arrays.setAll(
              values, i -> fields[i].toField(((GenericRecord) element).get(schema.nameOf(i))));
          return Row.withSchema(schema).attachValues(values);
        });
  }

  private static @Nullable Mapping ofLogical(org.apache.avro.Schema schema) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return new Mapping(
          FieldType.logicalType(
              FixedPrecisionNumeric.of(decimal.getPrecision(), decimal.getScale())),
          value ->
              value instanceof BigDecimal
                  ? value
                  : new BigDecimal(new BigInteger(bytesOf(value)), decimal.getScale()));
    }
    return switch (String.valueOf(schema.getProp("logicalType"))) {
      case "uuid" ->
          schema.getType() != org.apache.avro.Schema.Type.STRING
              ? null
              : new Mapping(
                  FieldType.logicalType(SqlTypes.UUID), value -> UUID.fromString(value.toString()));
      case "date" -> ofTime(schema, SqlTypes.DATE, LocalDate::ofEpochDay);
      case "timestamp-millis" -> ofTime(schema, Timestamp.MILLIS, n -> at(n, ChronoUnit.MILLIS));
      case "timestamp-micros" -> ofTime(schema, Timestamp.MICROS, n -> at(n, ChronoUnit.MICROS));
      case "timestamp-nanos" -> ofTime(schema, Timestamp.NANOS, n -> at(n, ChronoUnit.NANOS));
      case "local-timestamp-millis" -> ofLocalTime(schema, ChronoUnit.MILLIS);
      case "local-timestamp-micros" -> ofLocalTime(schema, ChronoUnit.MICROS);
      case "local-timestamp-nanos" -> ofLocalTime(schema, ChronoUnit.NANOS);
      case "time-millis" ->
          ofTime(schema, SqlTypes.TIME, n -> LocalTime.ofNanoOfDay(n * 1_000_000));
      case "time-micros" -> ofTime(schema, SqlTypes.TIME, n -> LocalTime.ofNanoOfDay(n * 1000));
      default -> null;
    };
  }

  private static Mapping ofLocalTime(org.apache.avro.Schema schema, ChronoUnit unit) {
    return ofTime(
        schema, SqlTypes.DATETIME, n -> LocalDateTime.ofInstant(at(n, unit), ZoneOffset.UTC));
  }

  private static Instant at(long sinceEpoch, ChronoUnit unit) {
    return Instant.EPOCH.plus(sinceEpoch, unit);
  }

  /**
   * Maps a time field. A record holds a time either as a number or as the class that its reader
   * converted the number to.
   */
  private static <V> Mapping ofTime(
      org.apache.avro.Schema schema, LogicalType<V, ?> type, LongFunction<V> fromNumber) {
    return new Mapping(
        FieldType.logicalType(type),
        value -> {
          if (value instanceof Number number) {
            return fromNumber.apply(number.longValue());
          } else if (value instanceof Temporal) {
            return value;
          }
          Conversion<?> conversion =
              CONVERSIONS.getConversionByClass(value.getClass(), schema.getLogicalType());
          Object raw =
              Conversions.convertToRawType(value, schema, schema.getLogicalType(), conversion);
          return fromNumber.apply(((Number) raw).longValue());
        });
  }

  private static byte[] bytesOf(Object value) {
    if (value instanceof GenericFixed fixed) {
      return fixed.bytes();
    }
    ByteBuffer buffer = ((ByteBuffer) value).duplicate();
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }

  private static String unsupported(String field, String what) {
    return "Avro field '%s' is %s, which has no column. Convert it before the write."
        .formatted(field, what);
  }
}
