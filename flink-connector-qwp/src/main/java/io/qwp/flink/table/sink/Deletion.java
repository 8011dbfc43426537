package io.qwp.flink.table.sink;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.scan.internal.query.Filter;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.ScanClients;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.schema.internal.Ddl;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.flink.source.mapper.StoredForm;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.expressions.ResolvedExpression;

/** Removes rows in the two ways that QuestDB can: all of them, or whole partitions. */
record Deletion(
    QwpConfig config, String table, StoredForm form, ZoneId sessionZone, Duration timeout) {
  private static final String WHAT_DELETE_CAN_DO =
      "QuestDB can delete all rows, or a range of the designated timestamp that starts and ends on"
          + " partition bounds, which are in UTC: WHERE ts >= start AND ts < end. To remove other"
          + " rows, run INSERT OVERWRITE with a query for the rows that stay.";

  ValidationException refusal(String reason) {
    return new ValidationException(
        "Cannot delete these rows of table '%s': %s. %s"
            .formatted(table, reason, WHAT_DELETE_CAN_DO));
  }

  /** Refuses filters that QuestDB cannot delete by. */
  void check(List<ResolvedExpression> filters) {
    try (QwpQueryClient client = ScanClients.create(config)) {
      new Tables(client).describe(table).ifPresent(found -> plan(found, filters));
    }
  }

  /**
   * Deletes the rows that pass all filters, and returns once queries no longer see them. It does
   * nothing if the table does not exist yet.
   */
  void execute(List<ResolvedExpression> filters) {
    try (QwpQueryClient client = ScanClients.create(config)) {
      Tables tables = new Tables(client);
      tables.describe(table).flatMap(found -> plan(found, filters)).ifPresent(client::execute);
      tables.awaitApplied(table, timeout);
    }
  }

  /** Returns the statement to run, or empty if no row can pass the filters. */
  private Optional<String> plan(TableSchema found, List<ResolvedExpression> filters) {
    if (found.kind() != TableSchema.Kind.TABLE) {
      throw refusal("it is a view");
    }
    if (filters.isEmpty()) {
      return Optional.of(Ddl.truncateTable(table));
    }
    if (found.timestampColumn() == null || found.partitionBy().equals("NONE")) {
      throw refusal("it has no partitions");
    }
    if (!form.historyKey().isEmpty() || TableSchema.isInternal(found.timestampColumn())) {
      throw refusal("its partitions do not follow any of the declared columns");
    }

    TimeColumn time = Relation.of(found, null).time().orElseThrow();
    TimeRange range = rangeOf(filters, time).intersect(new TimeRange(0, Long.MAX_VALUE));
    if (range.isEmpty()) {
      return Optional.empty();
    }
    PartitionBy unit = PartitionBy.parse(found.partitionBy());
    // QuestDB holds no row before 1970, so a range that starts there needs no lower bound.
    TimeRange open = range.from() == 0 ? range.startingAt(Long.MIN_VALUE) : range;
    LongStream.of(open.from(), open.to())
        .filter(bound -> bound != Long.MIN_VALUE && bound != Long.MAX_VALUE)
        .forEach(bound -> checkBound(time.toInstant(bound), unit));
    return Optional.of(
        open.equals(TimeRange.ALL)
            ? Ddl.truncateTable(table)
            : Ddl.dropPartitions(table, Filter.within(open, time).sql()));
  }

  private void checkBound(Instant bound, PartitionBy unit) {
    Instant start = unit.startOf(bound);
    if (!start.equals(bound)) {
      throw refusal(
          "the range has a bound at %s, inside the %s partition that starts at %s"
              .formatted(bound, unit, start));
    }
  }

  private TimeRange rangeOf(List<ResolvedExpression> filters, TimeColumn time) {
    try {
      DeleteRange range = new DeleteRange(filters, time.name(), form, sessionZone);
      return time.between(range.start(), range.end());
    } catch (IllegalArgumentException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }
}
