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

  /** The values of a lookup's key, which outlive its row. Empty if one is NULL. */
  Optional<List<Object>> keyOf(RowData key) {
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      if (key.isNullAt(i)) {
        return Optional.empty();
      }
      values.add(value(key, i, type.getTypeAt(keys.get(i))));
    }
    return Optional.of(values);
  }

  /** Empty if no row can match. */
  Optional<Query> query(List<Object> key) {
    Scan matches = read.scan();
    for (int i = 0; i < keys.size(); i++) {
      matches = matches.whereEqual(column(i).name(), key.get(i));
    }
    return toQuery(matches);
  }

  /**
   * Whether one query for many keys costs no more than one for each. With a key of several columns
   * or of time, it would lose the index that each can use.
   */
  boolean canShareQueries() {
    return keys.size() == 1 && !newest && !column(0).type().isTimestamp();
  }

  /** Finds the rows of all these keys, if they {@link #canShareQueries}. */
  Optional<Query> sharedQuery(List<List<Object>> singleColumnKeys) {
    String name = column(0).name();
    List<Condition> equalities =
        singleColumnKeys.stream().distinct().map(key -> equality(name, key.get(0))).toList();
    Scan scan = read.scan();
    Filter any = Filter.of(new Condition.Or(equalities), scan.relation());
    if (!any.exact()) {
      // Throws for the key that cannot be sent, which would widen the query to the whole table.
      singleColumnKeys.forEach(this::query);
    }
    return toQuery(scan.where(any));
  }

  /** The key of a row that a shared query found. */
  Optional<List<Object>> sharedKeyOf(RowData row) {
    int field = keys.get(0);
    return row.isNullAt(field)
        ? Optional.empty()
        : Optional.of(List.of(value(row, field, type.getTypeAt(field))));
  }

  private Optional<Query> toQuery(Scan matches) {
    return matches.range().isEmpty()
        ? Optional.empty()
        : Optional.of(newest ? matches.newestRow() : matches.query(TimeRange.ALL));
  }

  private Column column(int keyIndex) {
    return read.scan().columns().get(keys.get(keyIndex));
  }

  private static Condition equality(String column, Object value) {
    return new Condition.Comparison(column, Condition.Operator.EQUAL, value);
  }

  private static Filter equalTo(Scan scan, Column column, Object value) {
    return Filter.of(equality(column.name(), value), scan.relation());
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
