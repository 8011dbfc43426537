package io.qwp.beam.internal.types;

import static java.util.Objects.requireNonNull;

import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.RowWriter;
import java.math.BigDecimal;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.FixedPrecisionNumeric;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * How a Beam field is written: the type of its column in a new table, and the function that writes
 * a value.
 */
record FieldWriter(ColumnType newColumn, Putter putter) {
  /** For Beam's DECIMAL, which declares neither precision nor scale. */
  private static final ColumnType ANY_DECIMAL = ColumnType.decimal(38, 18);

  /** Writes a non-null value. */
  interface Putter {
    void put(RowWriter row, int field, Object value);
  }

  /** Returns null if QuestDB has no column type for the field. */
  static @Nullable FieldWriter of(FieldType type) {
    TimeType time = TimeType.of(type);
    if (time != null) {
      return new FieldWriter(
          time.newColumn(),
          (row, field, value) -> row.putInstant(field, time.toInstant().apply(value)));
    }
    return switch (type.getTypeName()) {
      case BOOLEAN ->
          new FieldWriter(
              ColumnType.BOOLEAN, (row, field, value) -> row.putBoolean(field, (boolean) value));
      // BYTE and SHORT have no NULL.
      case BYTE -> integers(Nullability.allowsNull(type) ? ColumnType.INT : ColumnType.BYTE);
      case INT16 -> integers(Nullability.allowsNull(type) ? ColumnType.INT : ColumnType.SHORT);
      case INT32 -> integers(ColumnType.INT);
      case INT64 -> integers(ColumnType.LONG);
      case FLOAT -> floats(ColumnType.FLOAT);
      case DOUBLE -> floats(ColumnType.DOUBLE);
      case DECIMAL -> decimals(ANY_DECIMAL);
      case STRING -> texts(ColumnType.VARCHAR);
      case BYTES ->
          new FieldWriter(
              ColumnType.BINARY,
              (row, field, value) ->
                  row.putBytes(field, (byte[]) value, 0, ((byte[]) value).length));
      case ARRAY, ITERABLE -> arrays(NestedLists.dimensions(type));
      case LOGICAL_TYPE -> logical(type);
      default -> null;
    };
  }

  private static @Nullable FieldWriter logical(FieldType type) {
    LogicalType<Object, Object> logical = requireNonNull(Documents.logicalOf(type));
    if (type.isLogicalType(SqlTypes.UUID.getIdentifier())) {
      return texts(ColumnType.UUID);
    } else if (type.getLogicalType() instanceof EnumerationType names) {
      return new FieldWriter(
          ColumnType.SYMBOL,
          (row, field, value) ->
              row.putString(field, names.toString((EnumerationType.Value) value)));
    } else if (type.isLogicalType(FixedPrecisionNumeric.IDENTIFIER)) {
      Row digits = requireNonNull(logical.getArgument());
      int precision = digits.getValue("precision");
      int scale = digits.getValue("scale");
      return decimals(
          ColumnType.decimal(precision > 0 ? precision : ANY_DECIMAL.precision(), scale));
    }
    FieldWriter base = of(logical.getBaseType().withNullable(Nullability.allowsNull(type)));
    return base == null
        ? null
        : new FieldWriter(
            base.newColumn,
            (row, field, value) -> base.putter.put(row, field, logical.toBaseType(value)));
  }

  private static FieldWriter integers(ColumnType column) {
    return new FieldWriter(
        column, (row, field, value) -> row.putLong(field, ((Number) value).longValue()));
  }

  private static FieldWriter floats(ColumnType column) {
    return new FieldWriter(
        column, (row, field, value) -> row.putDouble(field, ((Number) value).doubleValue()));
  }

  private static FieldWriter decimals(ColumnType column) {
    return new FieldWriter(
        column, (row, field, value) -> row.putDecimal(field, (BigDecimal) value));
  }

  private static FieldWriter texts(ColumnType column) {
    return new FieldWriter(column, (row, field, value) -> row.putString(field, value.toString()));
  }

  private static @Nullable FieldWriter arrays(int dimensions) {
    return dimensions == 0
        ? null
        : new FieldWriter(
            ColumnType.doubleArray(dimensions),
            (row, field, value) -> NestedLists.put(row, field, value, dimensions));
  }
}
