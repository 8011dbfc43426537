package io.qwp.client.table.write.internal.ledger;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.Row;
import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryException;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.egress.internal.ServerParameters;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.TableUnavailableException;
import io.qwp.client.table.schema.internal.Tables;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/** Implements {@link Database} with SQL. It creates the ledger if it is missing. */
public final class SqlDatabase implements Database {
  private static final Duration APPLY_TIMEOUT = Duration.ofSeconds(30);

  /** How long to poll for a written entry before checking whether the ledger is suspended. */
  private static final long POLL_MILLIS = 1000;

  private final QueryConnections connections;

  public SqlDatabase(QueryConnections connections) {
    this.connections = connections;
  }

  /** The server's configuration, unless this user may not see it. */
  public static Optional<ServerParameters> parameters(QwpQueryClient client) {
    try {
      return Optional.of(ServerParameters.read(client::query));
    } catch (QueryException e) {
      if (e.status() == ServerStatus.SECURITY_ERROR) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public String id() {
    // Read the ledger too, so that a user without access to it fails before any row is
    // written.
    return withLedger(
        client -> {
          rows(client, LedgerTable.select(WriterId.unplaced("", 0)));
          Row row = rows(client, Query.of("SELECT current_data_id()")).get(0);
          return String.valueOf(row.getUuid(0));
        });
  }

  @Override
  public ServerClock clock() {
    Row row =
        rows("SELECT systimestamp(), pg_postmaster_start_time(), id FROM (SELECT max(query_id) id FROM query_activity())")
            .get(0);
    return new ServerClock(row.getLong(0), row.getLong(1), row.getLong(2));
  }

  @Override
  public Optional<Duration> idleTimeout() {
    return connections.query(SqlDatabase::parameters).flatMap(ServerParameters::idleTimeout);
  }

  @Override
  public List<LedgerEntry> read(WriterId writer) {
    return withLedger(client -> readApplied(client, writer));
  }

  @Override
  public void write(WriterId writer, LedgerEntry entry) {
    withLedger(client -> client.execute(LedgerTable.insert(writer, entry)));
  }

  @Override
  public List<LedgerEntry> writeThenRead(WriterId writer, LedgerEntry entry) {
    write(writer, entry);
    return withLedger(
        client -> {
          // The server applies a table's writes in order, so seeing this one is enough.
          Backoff poll = new Backoff(1, 8, 0, POLL_MILLIS);
          while (poll.pause()) {
            List<LedgerEntry> entries = readVisible(client, writer);
            if (entries.contains(entry)) {
              return entries;
            }
          }
          List<LedgerEntry> entries = readApplied(client, writer);
          if (!entries.contains(entry)) {
            throw new TableUnavailableException(
                "A row that was just written to " + LedgerTable.NAME + " is not there.");
          }
          return entries;
        });
  }

  @Override
  public List<WalPosition> positions(List<String> tables) {
    String names = tables.stream().map(Sql::literal).collect(Collectors.joining(", "));
    List<Row> rows =
        rows(
            "SELECT table_name, id, wal_txn FROM tables() WHERE wal_txn > 0 AND table_name IN ("
                + names
                + ")");
    // Read the time last, so that every counted transaction is older than it.
    long micros = rows("SELECT systimestamp()").get(0).getLong(0);
    return rows.stream()
        .map(
            row ->
                new WalPosition(
                    String.valueOf(row.getString(0)), row.getInt(1), row.getLong(2), micros))
        .toList();
  }

  @Override
  public OptionalLong survivingTransactions(WalPosition position) {
    Optional<TableSchema> table =
        connections.query(client -> new Tables(client).describe(position.table()));
    if (table.isEmpty() || table.get().id() != position.tableId() || !table.get().wal()) {
      return OptionalLong.empty();
    }
    // After a loss, newer transactions take the numbers of the lost ones.
    Row last =
        rows("SELECT max(sequencerTxn) FROM wal_transactions(%s) WHERE timestamp <= cast(%sL AS TIMESTAMP)"
                .formatted(Sql.literal(position.table()), position.micros()))
            .get(0);
    return OptionalLong.of(last.isNull(0) ? 0 : last.getLong(0));
  }

  @Override
  public void forEachRowId(
      TableSchema table,
      LongSummaryStatistics times,
      LongSummaryStatistics ids,
      LongConsumer action) {
    Column timestamp = table.timestamp().orElseThrow();
    String sql =
        "SELECT %1$s FROM %2$s WHERE %3$s >= cast(%5$sL AS %4$s) AND %3$s <= cast(%6$sL AS %4$s) AND %1$s >= %7$sL AND %1$s <= %8$sL"
            .formatted(
                TableSchema.ROW_ID,
                Sql.identifier(table.name()),
                Sql.identifier(timestamp.name()),
                timestamp.type(),
                times.getMin(),
                times.getMax(),
                ids.getMin(),
                ids.getMax());
    connections.query(
        client -> {
          new Tables(client).awaitApplied(table.name(), APPLY_TIMEOUT);
          try (QueryResult result = client.query(sql)) {
            return result.forEachRow(row -> action.accept(row.getLong(0)));
          }
        });
  }

  private static List<LedgerEntry> readApplied(QwpQueryClient client, WriterId writer) {
    new Tables(client).awaitApplied(LedgerTable.NAME, APPLY_TIMEOUT);
    return readVisible(client, writer);
  }

  private static List<LedgerEntry> readVisible(QwpQueryClient client, WriterId writer) {
    return rows(client, LedgerTable.select(writer)).stream().map(LedgerTable::entry).toList();
  }

  private <R> R withLedger(Function<QwpQueryClient, R> work) {
    return connections.query(
        client -> {
          try {
            return creatingLedger(client, work);
          } catch (QueryException e) {
            // A table on which the user has no grant looks missing, even after it was created.
            throw e.status() == ServerStatus.SECURITY_ERROR || Tables.isMissingTable(e)
                ? denied(e)
                : e;
          }
        });
  }

  private static <R> R creatingLedger(QwpQueryClient client, Function<QwpQueryClient, R> work) {
    try {
      return work.apply(client);
    } catch (QueryException e) {
      if (!Tables.isMissingTable(e)) {
        throw e;
      }
    }
    try {
      new Tables(client).addOnce(LedgerTable.CREATE);
    } catch (QueryException e) {
      throw e.reason() == QueryException.Reason.REJECTED && !QueryException.isTransient(e)
          ? denied(e)
          : e;
    }
    return work.apply(client);
  }

  private static QwpException denied(QueryException cause) {
    return new QwpException(
        ("Exactly-once delivery records its commits in the table %1$s, which this user may not"
                + " create, read or write (%2$s). Have an administrator run: %3$s;"
                + " GRANT SELECT, INSERT ON %1$s TO <user>;")
            .formatted(LedgerTable.NAME, cause.serverMessage(), LedgerTable.CREATE),
        cause);
  }

  private List<Row> rows(String sql) {
    return connections.query(client -> rows(client, Query.of(sql)));
  }

  private static List<Row> rows(QwpQueryClient client, Query query) {
    try (QueryResult result = client.query(query)) {
      return result.toList();
    }
  }
}
