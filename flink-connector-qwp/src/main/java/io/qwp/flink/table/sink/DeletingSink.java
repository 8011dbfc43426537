package io.qwp.flink.table.sink;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.Condition;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.sink.QwpSinkOptions;
import io.qwp.flink.table.source.Conditions;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.connector.RowLevelModificationScanContext;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsDeletePushDown;
import org.apache.flink.table.connector.sink.abilities.SupportsRowLevelDelete;
import org.apache.flink.table.connector.sink.abilities.SupportsRowLevelUpdate;
import org.apache.flink.table.connector.sink.abilities.SupportsTruncate;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.jspecify.annotations.Nullable;

/**
 * The part of a table sink that answers {@code TRUNCATE}, {@code DELETE} and {@code UPDATE}. The
 * row-level abilities are there only to say what QuestDB can do instead.
 */
abstract class DeletingSink
    implements DynamicTableSink,
        SupportsTruncate,
        SupportsDeletePushDown,
        SupportsRowLevelDelete,
        SupportsRowLevelUpdate {
  private final ReadableConfig options;
  private final ZoneId sessionZone;
  private List<Condition> conditions = List.of();

  DeletingSink(ReadableConfig options, ZoneId sessionZone) {
    this.sessionZone = sessionZone;
    this.options = options;
  }

  /** Whether the filter compares values as QuestDB stores them. */
  abstract boolean comparesStoredValues(ResolvedExpression filter);

  @Override
  public void executeTruncation() {
    deletion().execute(List.of());
  }

  @Override
  public boolean applyDeleteFilters(List<ResolvedExpression> filters) {
    if (!filters.stream().allMatch(this::comparesStoredValues)) {
      throw deletion().refusal("the table's options store the compared values in another form");
    }
    conditions = filters.stream().map(new Conditions(sessionZone)::of).toList();
    deletion().check(conditions);
    return true;
  }

  @Override
  public Optional<Long> executeDeletion() {
    deletion().execute(conditions);
    return Optional.empty();
  }

  @Override
  public RowLevelDeleteInfo applyRowLevelDelete(@Nullable RowLevelModificationScanContext context) {
    throw deletion().refusal("the condition is not a range of the designated timestamp");
  }

  @Override
  public RowLevelUpdateInfo applyRowLevelUpdate(
      List<Column> updated, @Nullable RowLevelModificationScanContext context) {
    String table = options.get(QwpOptions.TABLE_NAME);
    throw new ValidationException(
        ("Flink cannot update table '%s' in place. Run UPDATE %s SET ... in QuestDB, insert the"
                + " changed rows into a table with a primary key, or rewrite the table with INSERT"
                + " OVERWRITE.")
            .formatted(table, Sql.identifier(table)));
  }

  private Deletion deletion() {
    return new Deletion(
        QwpOptions.connection(options),
        options.get(QwpOptions.TABLE_NAME),
        options.get(QwpSinkOptions.COMMIT_TIMEOUT));
  }
}
