package io.qwp.flink.source.lookup;

import io.qwp.client.egress.Query;
import io.qwp.client.table.scan.Condition;
import io.qwp.client.table.scan.Filter;
import io.qwp.client.table.scan.Scan;
import io.qwp.client.table.scan.TimeRange;
import io.qwp.client.table.schema.Column;
import io.qwp.flink.source.split.ReadSpec;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * How rows are found by key.
 *
 * @param keys the positions of the key's fields in the type
 * @param newest whether only the row with the latest timestamp matches
 */
@Internal
public record LookupSpec(
    ReadSpec read, RowType type, List<Integer> keys, boolean newest, int maxRetries)
    implements Serializable {

  /** Flink does not compare keys again, so only those that QuestDB compares exactly are allowed. */
  public LookupSpec {
    for (int key : keys) {
      Column column = read.scan().columns().get(key);
      Optional<Object> sample = sample(type.getTypeAt(key));
      if (sample.isEmpty() || !equalTo(read.scan(), column, sample.get()).exact()) {
        throw new ValidationException(
            "Column '%s' is %s, declared as %s, and QuestDB cannot look such keys up exactly. Join on another column, or set 'lookup.cache' = 'FULL'."
                .formatted(column.name(), column.type(), type.getTypeAt(key).asSummaryString()));
      }
    }
  }

  /** Empty if no row can match. */
  Optional<Query> query(RowData key) {
    Scan scan = read.scan();
    List<Filter> filters = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      if (key.isNullAt(i)) {
        return Optional.empty();
      }
      Column column = scan.columns().get(keys.get(i));
      Filter filter = equalTo(scan, column, value(key, i, type.getTypeAt(keys.get(i))));
      if (!filter.exact()) {
        throw new IllegalArgumentException(
            "A lookup key for column '%s' holds a NUL character, which QuestDB's SQL cannot carry."
                .formatted(column.name()));
      }
      filters.add(filter);
    }
    Scan matches = scan.where(Filter.allOf(filters));
    return matches.range().isEmpty()
        ? Optional.empty()
        : Optional.of(newest ? matches.newestRow() : matches.query(TimeRange.ALL));
  }

  private static Filter equalTo(Scan scan, Column column, Object value) {
    return Filter.of(
        new Condition.Comparison(column.name(), Condition.Operator.EQUAL, value), scan.relation());
  }

  private static Optional<Object> sample(LogicalType type) {
    return Optional.ofNullable(
        switch (type.getTypeRoot()) {
          case BOOLEAN -> true;
          case CHAR, VARCHAR -> "";
          case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> BigDecimal.ZERO;
          case DATE, TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> Instant.EPOCH;
          default -> null;
        });
  }

  private static Object value(RowData key, int pos, LogicalType type) {
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> key.getBoolean(pos);
      case TINYINT -> key.getByte(pos);
      case SMALLINT -> key.getShort(pos);
      case INTEGER -> key.getInt(pos);
      case BIGINT -> key.getLong(pos);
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
}
