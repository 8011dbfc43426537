package io.qwp.client.table.scan.internal;

import static java.util.Objects.requireNonNull;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.follow.ReadKeys;
import io.qwp.client.table.scan.internal.query.Filter;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a read, as the user gave them. Flink and Beam both validate and resolve their
 * settings through this class. The constructor throws {@link IllegalArgumentException} if settings
 * conflict.
 *
 * @param timestampColumn the column to split and resume by, if there is no designated timestamp
 * @param filters conditions in QuestDB's SQL
 * @param start the first time to read, inclusive
 * @param end the time to stop at, exclusive
 * @param latest whether a continuous read skips the rows that are stored when it starts
 */
public record ReadRequest(
    @Nullable String table,
    @Nullable String query,
    @Nullable String timestampColumn,
    List<String> filters,
    @Nullable Instant start,
    @Nullable Instant end,
    boolean continuous,
    boolean latest,
    TailSettings tail) {

  /**
   * A request that has been checked against the server, with the changelog mode and key filled in.
   */
  public record Resolved(Scan scan, TailSettings tail) {}

  public ReadRequest {
    if ((table == null) == (query == null)) {
      throw new IllegalArgumentException("A read needs either a table or a query, and not both.");
    }
    if (latest && !continuous) {
      throw new IllegalArgumentException("Starting at the latest row needs a continuous read.");
    }
    if (latest && start != null) {
      throw new IllegalArgumentException(
          "A read starts either at the latest row or at a start time, and not both.");
    }
    if (start != null && end != null && start.isAfter(end)) {
      throw new IllegalArgumentException(
          "The start time %s is after the end time %s.".formatted(start, end));
    }
  }

  /**
   * Looks up the table or query on the server and checks the request against it.
   *
   * @param columns the columns to read, or empty for all
   * @param binds values for the parameters of a query
   */
  public Resolved resolve(QwpQueryClient client, List<String> columns, List<Object> binds) {
    TableSchema schema = query != null ? null : new Tables(client).require(requireNonNull(table));
    Relation relation =
        schema != null
            ? Relation.of(schema, timestampColumn)
            : Relation.ofQuery(client, requireNonNull(query), columns, timestampColumn, binds);
    Scan scan = columns.isEmpty() ? Scan.of(relation) : Scan.of(relation).select(columns);
    for (String filter : filters) {
      scan = scan.where(Filter.ofSql(filter));
    }
    if (start != null || end != null) {
      TimeColumn time = relation.requireTime("A start or end time");
      scan =
          scan.startingAt(time.between(start, null).from())
              .where(Filter.within(time.between(null, end), time));
    }
    if (!continuous) {
      return new Resolved(scan, tail);
    }
    scan.followedTime();
    return new Resolved(scan, ReadKeys.resolve(client, requireNonNull(schema), scan, tail));
  }
}
