package io.qwp.flink.source.lookup;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Converts key fields to Java values that are equal exactly when SQL's {@code =} is true. */
final class KeyValues {
  private KeyValues() {}

  /**
   * Copies the key out of a row. Returns empty if the key can match nothing, because it holds NULL
   * or NaN.
   */
  static Optional<List<Object>> of(
      RowData row, List<LogicalType> types, IntUnaryOperator positions) {
    List<Object> values = new ArrayList<>(types.size());
    for (int i = 0; i < types.size(); i++) {
      int position = positions.applyAsInt(i);
      Object value = row.isNullAt(position) ? null : value(row, position, types.get(i));
      if (value == null) {
        return Optional.empty();
      }
      values.add(value);
    }
    return Optional.of(values);
  }

  /** Returns a sample value of the type, or empty if the type cannot be a key. */
  static Optional<Object> sample(LogicalType type) {
    return Optional.ofNullable(
        switch (type.getTypeRoot()) {
          case BOOLEAN -> true;
          case CHAR, VARCHAR -> "";
          case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, FLOAT, DOUBLE -> BigDecimal.ZERO;
          case DATE, TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> Instant.EPOCH;
          default -> null;
        });
  }

  private static @Nullable Object value(RowData key, int pos, LogicalType type) {
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> key.getBoolean(pos);
      case TINYINT -> key.getByte(pos);
      case SMALLINT -> key.getShort(pos);
      case INTEGER -> key.getInt(pos);
      case BIGINT -> key.getLong(pos);
      case FLOAT -> comparable(key.getFloat(pos));
      case DOUBLE -> comparable(key.getDouble(pos));
      case DECIMAL ->
          key.getDecimal(
                  pos, LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type))
              .toBigDecimal();
      case DATE -> Instant.EPOCH.plus(Duration.ofDays(key.getInt(pos)));
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          key.getTimestamp(pos, LogicalTypeChecks.getPrecision(type)).toInstant();
      default -> key.getString(pos).toString();
    };
  }

  /** Follows SQL's equality: NaN equals nothing, and -0.0 equals 0.0. */
  private static @Nullable Double comparable(double value) {
    return Double.isNaN(value) ? null : value + 0.0;
  }
}
