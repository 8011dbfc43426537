package io.qwp.flink.table.sink;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.Condition;
import io.qwp.client.table.scan.internal.query.Filter;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.ScanClients;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.schema.internal.Ddl;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.flink.table.api.ValidationException;

/** Removes rows in the two ways that QuestDB can: all of them, or whole partitions. */
record Deletion(QwpConfig config, String table, Duration timeout) {
  private static final String WHAT_DELETE_CAN_DO =
      "QuestDB can delete all rows, or a range of the designated timestamp that starts and ends on"
          + " partition bounds: WHERE ts >= start AND ts < end. To remove other rows, run INSERT"
          + " OVERWRITE with a query for the rows that stay.";

  ValidationException refusal(String reason) {
    return new ValidationException(
        "Cannot delete these rows of table '%s': %s. %s"
            .formatted(table, reason, WHAT_DELETE_CAN_DO));
  }

  /** Refuses conditions that QuestDB cannot delete by. */
  void check(List<Condition> conditions) {
    try (QwpQueryClient client = ScanClients.create(config)) {
      new Tables(client).describe(table).ifPresent(found -> plan(found, conditions));
    }
  }

  /**
   * Deletes the rows that meet all conditions, and returns once queries no longer see them. A table
   * that the sink has yet to create has none.
   */
  void execute(List<Condition> conditions) {
    try (QwpQueryClient client = ScanClients.create(config)) {
      Tables tables = new Tables(client);
      tables.describe(table).flatMap(found -> plan(found, conditions)).ifPresent(client::execute);
      tables.awaitApplied(table, timeout);
    }
  }

  /** The statement to run, or empty if no row can meet the conditions. */
  private Optional<String> plan(TableSchema found, List<Condition> conditions) {
    if (found.kind() != TableSchema.Kind.TABLE) {
      throw refusal("it is a view");
    }
    if (conditions.isEmpty()) {
      return Optional.of(Ddl.truncateTable(table));
    }
    if (found.timestampColumn() == null || found.partitionBy().equals("NONE")) {
      throw refusal("it has no partitions");
    }
    Relation relation = Relation.of(found, null);
    TimeColumn time = relation.time().orElseThrow();
    Condition all = new Condition.And(conditions);
    if (!isRange(all, time) || !Filter.of(all, relation).exact()) {
      throw refusal("the condition is not one range of '" + time.name() + "'");
    }
    TimeRange range = Filter.of(all, relation).range().intersect(new TimeRange(0, Long.MAX_VALUE));
    if (range.isEmpty()) {
      return Optional.empty();
    }
    PartitionBy unit = PartitionBy.parse(found.partitionBy());
    // No row is older than 1970, so a range from there is open at its start.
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

  private static boolean isRange(Condition condition, TimeColumn time) {
    if (condition instanceof Condition.And and) {
      return and.operands().stream().allMatch(operand -> isRange(operand, time));
    }
    return condition instanceof Condition.Comparison comparison
        && comparison.operator() != Condition.Operator.NOT_EQUAL
        && Sql.sameName(comparison.column(), time.name());
  }
}
