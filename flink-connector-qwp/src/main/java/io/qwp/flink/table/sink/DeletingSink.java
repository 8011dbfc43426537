package io.qwp.flink.table.sink;

import io.qwp.client.table.internal.Sql;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.sink.QwpSinkOptions;
import io.qwp.flink.table.source.StoredForms;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.RowLevelModificationScanContext;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsDeletePushDown;
import org.apache.flink.table.connector.sink.abilities.SupportsRowLevelDelete;
import org.apache.flink.table.connector.sink.abilities.SupportsRowLevelUpdate;
import org.apache.flink.table.connector.sink.abilities.SupportsTruncate;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.jspecify.annotations.Nullable;

/**
 * The part of the table sink that handles {@code TRUNCATE}, {@code DELETE} and {@code UPDATE}. It
 * implements the row-level abilities only to refuse them with a message that says what QuestDB can
 * do instead.
 */
abstract class DeletingSink
    implements DynamicTableSink,
        SupportsTruncate,
        SupportsDeletePushDown,
        SupportsRowLevelDelete,
        SupportsRowLevelUpdate {
  private final ReadableConfig options;
  private final ResolvedSchema schema;
  private final ZoneId sessionZone;
  private List<ResolvedExpression> filters = List.of();

  DeletingSink(ReadableConfig options, ResolvedSchema schema, ZoneId sessionZone) {
    this.schema = schema;
    this.sessionZone = sessionZone;
    this.options = options;
  }

  @Override
  public void executeTruncation() {
    deletion().execute(List.of());
  }

  @Override
  public boolean applyDeleteFilters(List<ResolvedExpression> filters) {
    deletion().check(filters);
    this.filters = List.copyOf(filters);
    return true;
  }

  @Override
  public Optional<Long> executeDeletion() {
    deletion().execute(filters);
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
        StoredForms.of(options, schema),
        sessionZone,
        options.get(QwpSinkOptions.COMMIT_TIMEOUT));
  }
}
