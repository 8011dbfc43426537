package io.qwp.beam.internal.types;

import static java.util.Objects.requireNonNull;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.ColumnType.Kind;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.UUID;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.FixedPrecisionNumeric;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.schemas.logicaltypes.Timestamp;
import org.jspecify.annotations.Nullable;

/** Converts the values of a result column to the values of a Beam field. */
public interface FieldReader {

  /** Reads a value that is not NULL. */
  Object read(ColumnView column, int row);

  /**
   * Returns a schema that can hold every value of the scan. Columns that have no portable Beam type
   * become strings.
   */
  static Schema schemaOf(Scan scan) {
    String designated =
        scan.relation().time().filter(TimeColumn::designated).map(TimeColumn::name).orElse(null);
    return scan.columns().stream()
        .map(
            column ->
                Field.of(column.name(), typeOf(column.type()))
                    .withNullable(column.type().isNullable() && !column.name().equals(designated)))
        .collect(Schema.toSchema());
  }

  /** Throws {@link IllegalArgumentException} unless the field can hold the column's values. */
  static FieldReader of(Field field, Column column, boolean lossy) {
    FieldReader reader = of(field.getType(), column.type(), lossy);
    if (reader == null) {
      throw new IllegalArgumentException(
          "Column '%s' is %s, which cannot be read as %s. Declare the field as %s, or cast the column in a query."
              .formatted(column.name(), column.type(), field.getType(), typeOf(column.type())));
    }
    return reader;
  }

  /** Returns the field type that can hold every value of a column type. */
  static FieldType typeOf(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> FieldType.BOOLEAN;
      case BYTE -> FieldType.BYTE;
      case SHORT -> FieldType.INT16;
      case INT -> FieldType.INT32;
      case LONG -> FieldType.INT64;
      case FLOAT -> FieldType.FLOAT;
      case DOUBLE -> FieldType.DOUBLE;
      case DATE -> FieldType.DATETIME;
      case TIMESTAMP -> FieldType.logicalType(Timestamp.MICROS);
      case TIMESTAMP_NS -> FieldType.logicalType(Timestamp.NANOS);
      case BINARY -> FieldType.BYTES;
      case DECIMAL ->
          FieldType.logicalType(FixedPrecisionNumeric.of(type.precision(), type.scale()));
      case DOUBLE_ARRAY -> NestedLists.type(type.dimensions());
      case CHAR, STRING, VARCHAR, SYMBOL, UUID, LONG256, IPV4, GEOHASH, OTHER -> FieldType.STRING;
    };
  }

  private static @Nullable FieldReader of(FieldType field, ColumnType column, boolean lossy) {
    Kind kind = column.kind();
    TimeType time = TimeType.of(field);
    if (time != null) {
      return when(column.isTimestamp() || kind == Kind.DATE, times(time, lossy));
    }
    boolean isInt = kind == Kind.BYTE || kind == Kind.SHORT || kind == Kind.INT;
    return switch (field.getTypeName()) {
      case BOOLEAN -> when(kind == Kind.BOOLEAN, ColumnView::getBoolean);
      // A BYTE or an INT16 that can be null is stored as an INT.
      case BYTE -> when(isInt, (view, row) -> (byte) within(Byte.MIN_VALUE, view.getInt(row)));
      case INT16 -> when(isInt, (view, row) -> (short) within(Short.MIN_VALUE, view.getInt(row)));
      case INT32 -> when(isInt, ColumnView::getInt);
      case INT64 -> when(isInt || kind == Kind.LONG, ColumnView::getLong);
      case FLOAT -> when(kind == Kind.FLOAT, ColumnView::getFloat);
      case DOUBLE ->
          when(isInt || kind == Kind.FLOAT || kind == Kind.DOUBLE, ColumnView::getDouble);
      case DECIMAL ->
          when(
              isInt || kind == Kind.LONG || kind == Kind.DECIMAL,
              (view, row) -> requireNonNull(view.getDecimal(row)));
      case STRING -> texts(column);
      case BYTES -> when(kind == Kind.BINARY, (view, row) -> requireNonNull(view.getBytes(row)));
      case ARRAY, ITERABLE, MAP ->
          kind == Kind.DOUBLE_ARRAY
              ? when(NestedLists.dimensions(field) == column.dimensions(), arrays(field))
              : when(
                  column.isText(),
                  (view, row) -> Documents.parse(field, requireNonNull(view.getString(row))));
      case LOGICAL_TYPE -> logical(field, column, lossy);
      default -> null;
    };
  }

  private static @Nullable FieldReader logical(FieldType field, ColumnType column, boolean lossy) {
    if (field.isLogicalType(SqlTypes.UUID.getIdentifier())) {
      return when(column.kind() == Kind.UUID, (view, row) -> requireNonNull(view.getUuid(row)));
    } else if (field.getLogicalType() instanceof EnumerationType names) {
      return when(column.isText(), (view, row) -> names.valueOf(view.getString(row)));
    }
    LogicalType<Object, Object> logical = requireNonNull(Documents.logicalOf(field));
    FieldReader base = of(logical.getBaseType(), column, lossy);
    return base == null ? null : (view, row) -> logical.toInputType(base.read(view, row));
  }

  private static int within(int least, int value) {
    if (value < least || value >= -least) {
      throw new IllegalArgumentException(value + " is too large for the field's type");
    }
    return value;
  }

  private static FieldReader times(TimeType type, boolean lossy) {
    return (view, row) -> {
      Instant time = requireNonNull(view.getInstant(row));
      Instant held = type.floor(time);
      if (!lossy && !held.equals(time)) {
        throw new IllegalArgumentException(
            "%s is finer than the field's type. Declare a finer one or text, or have it cut with withLossyValues() (lossy_values)"
                .formatted(time));
      }
      return type.fromInstant().apply(held);
    };
  }

  private static @Nullable FieldReader texts(ColumnType column) {
    return switch (column.kind()) {
      case DATE -> timeTexts(3);
      case TIMESTAMP -> timeTexts(6);
      case TIMESTAMP_NS -> timeTexts(9);
      case DECIMAL -> (view, row) -> requireNonNull(view.getDecimal(row)).toPlainString();
      default ->
          when(
              typeOf(column).equals(FieldType.STRING),
              (view, row) -> requireNonNull(view.getString(row)));
    };
  }

  /**
   * Formats times as ISO 8601 with a fixed number of digits, so that the strings sort in time
   * order.
   */
  private static FieldReader timeTexts(int digits) {
    DateTimeFormatter format =
        new DateTimeFormatterBuilder().appendInstant(digits).toFormatter(Locale.ROOT);
    return (view, row) -> format.format(requireNonNull(view.getInstant(row)));
  }

  private static FieldReader arrays(FieldType field) {
    boolean nullElements = NestedLists.allowsNullElements(field);
    return (view, row) -> NestedLists.of(requireNonNull(view.getDoubleArray(row)), nullElements);
  }

  private static @Nullable FieldReader when(boolean fits, FieldReader reader) {
    return fits ? reader : null;
  }
}
