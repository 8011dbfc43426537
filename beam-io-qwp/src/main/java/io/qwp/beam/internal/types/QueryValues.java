package io.qwp.beam.internal.types;

import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Converts the values of a row to bind values for a query. */
public final class QueryValues {
  private QueryValues() {}

  /**
   * Returns a field's value, with any time as an {@link java.time.Instant} and an enumeration value
   * as its name.
   */
  public static @Nullable Object of(Row row, int field) {
    Object value = row.getValue(field);
    FieldType type = row.getSchema().getField(field).getType();
    TimeType time = TimeType.of(type);
    if (value != null && type.getLogicalType() instanceof EnumerationType names) {
      return names.toString((EnumerationType.Value) value);
    }
    return value == null || time == null ? value : time.toInstant().apply(value);
  }
}
