package io.qwp.flink.table.sink;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.ScanClients;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.write.internal.tables.ErasedColumns;
import io.qwp.flink.sink.internal.SinkSettings;
import io.qwp.flink.source.internal.SplitSource;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.api.ValidationException;

/**
 * Guards {@code INSERT OVERWRITE t SELECT ... FROM t}. Its author expects the selected rows to stay
 * as they are, which holds only if the declaration carries everything that the table stores.
 */
final class SelfOverwrite {
  private SelfOverwrite() {}

  static void check(DataStream<?> written, StagedWrite write, SinkSettings<?> sink) {
    String target = write.targetName();
    if (written.getTransformation().getTransitivePredecessors().stream()
        .noneMatch(
            step ->
                step instanceof SourceTransformation<?, ?, ?> read
                    && read.getSource() instanceof SplitSource<?> source
                    && reads(source.relation(), target))) {
      return;
    }
    if (sink.isHistory()) {
      throw refusal(
          target,
          "it is a history, of which a scan returns only the current rows",
          "without the primary key and 'sink.changelog-mode', and with the columns change_kind and change_time");
    }
    try (QwpQueryClient client = ScanClients.create(write.config())) {
      Tables tables = new Tables(client);
      tables.awaitApplied(target, write.timeout());
      List<String> lost =
          tables
              .describe(target)
              .filter(table -> table.wal() && table.timestampColumn() != null)
              .map(table -> ErasedColumns.lostByRewriting(tables, table, sink.spec()))
              .orElse(List.of());
      if (!lost.isEmpty()) {
        throw refusal(
            target,
            "the rows that stay would lose their values of " + lost,
            "with those columns too, and write them all");
      }
    }
  }

  /** A query is taken to read the table if its text has the table's name. */
  private static boolean reads(Relation relation, String table) {
    return relation.kind() == Relation.Kind.QUERY
        ? Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(table) + "(?!\\w)")
            .matcher(relation.name())
            .find()
        : Sql.sameName(relation.name(), table);
  }

  private static ValidationException refusal(String table, String reason, String declaration) {
    return new ValidationException(
        "Cannot overwrite table '%s' from a query that reads it: %s. Declare it as a temporary table %s."
            .formatted(table, reason, declaration));
  }
}
