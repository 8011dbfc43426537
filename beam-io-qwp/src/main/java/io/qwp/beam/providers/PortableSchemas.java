package io.qwp.beam.providers;

import static java.util.Objects.requireNonNull;

import io.qwp.beam.internal.types.FieldReader;
import io.qwp.beam.internal.types.Nullability;
import io.qwp.beam.internal.types.TimeType;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.ColumnTypeList;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.beam.model.pipeline.v1.SchemaApi;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaTranslation;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Chooses the schema of a read for Python and YAML, which support fewer types than Java does. */
final class PortableSchemas {
  private static final String SCHEMA = "schema";
  private static final String BEAM_SCHEMA = "beam_schema";
  private static final String TIME_FORMAT = "time_format";

  /** Python rounds a longer decimal as it decodes it. */
  private static final int MAX_DECIMAL_DIGITS = 28;

  static final List<Field> OPTIONS =
      List.of(
          Field.nullable(SCHEMA, FieldType.STRING)
              .withDescription("The columns to read and their types, as in: sym VARCHAR, n LONG."),
          Field.nullable(BEAM_SCHEMA, FieldType.BYTES)
              .withDescription("For SDK wrappers: the schema of the rows, as Beam's own message."),
          Field.nullable(TIME_FORMAT, FieldType.STRING)
              .withDescription(
                  "How times are given: as ISO 8601 text (the default) or timestamp."));

  private PortableSchemas() {}

  /** Returns the schema that the user declared in the options, if any. */
  static Optional<Schema> declared(Row options) {
    byte[] message = valueOf(options, BEAM_SCHEMA, byte[].class);
    String columns = valueOf(options, SCHEMA, String.class);
    if (message != null) {
      return Optional.of(parse(message));
    } else if (columns == null) {
      return Optional.empty();
    }
    return Optional.of(
        portable(
            ColumnTypeList.parse(columns).stream()
                .map(column -> Field.nullable(column.name(), FieldReader.typeOf(column.type())))
                .collect(Schema.toSchema()),
            options));
  }

  static Schema portable(Schema schema, Row options) {
    boolean timestamps = wantsTimestamps(options);
    return schema.getFields().stream()
        .map(
            field ->
                field.withType(
                    portable(field.getType(), timestamps)
                        .withNullable(Nullability.allowsNull(field.getType()))))
        .collect(Schema.toSchema());
  }

  /**
   * Replaces the types that Python cannot read exactly. Python has no BYTE, and its older releases
   * misread a negative INT32. Its timestamp holds microseconds, and only milliseconds under YAML,
   * so text is the only form that holds every time in both.
   */
  private static FieldType portable(FieldType type, boolean timestamps) {
    TimeType time = TimeType.of(type);
    if (time != null) {
      return timestamps && !time.newColumn().equals(ColumnType.TIMESTAMP_NS)
          ? FieldType.logicalType(SqlTypes.TIMESTAMP)
          : FieldType.STRING;
    }
    return switch (type.getTypeName()) {
      case BYTE, INT16, INT32 -> FieldType.INT64;
      case LOGICAL_TYPE ->
          digitsOf(type) > MAX_DECIMAL_DIGITS ? FieldType.STRING : FieldType.DECIMAL;
      default -> type;
    };
  }

  /** Decimals are the only logical types of a read that are not times. */
  private static int digitsOf(FieldType decimal) {
    Row digits = requireNonNull(requireNonNull(decimal.getLogicalType()).getArgument());
    return digits.getValue("precision");
  }

  private static boolean wantsTimestamps(Row options) {
    String format = Objects.requireNonNullElse(valueOf(options, TIME_FORMAT, String.class), "text");
    return switch (format.strip().toLowerCase(Locale.ROOT)) {
      case "text" -> false;
      case "timestamp" -> true;
      default ->
          throw new IllegalArgumentException(
              "Option 'time_format' is not valid: expected text or timestamp, but got '%s'"
                  .formatted(format));
    };
  }

  private static Schema parse(byte[] message) {
    try {
      return SchemaTranslation.schemaFromProto(SchemaApi.Schema.parseFrom(message));
    } catch (IOException e) {
      throw new IllegalArgumentException("Option 'beam_schema' is not a schema of Beam's.", e);
    }
  }

  private static <V> @Nullable V valueOf(Row options, String name, Class<V> type) {
    return options.getSchema().hasField(name) ? type.cast(options.getValue(name)) : null;
  }
}
