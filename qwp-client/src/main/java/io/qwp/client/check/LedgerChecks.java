package io.qwp.client.check;

import static io.qwp.client.check.Check.detail;
import static io.qwp.client.check.Check.guarantee;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.check.Check.Finding;
import io.qwp.client.codec.Binds;
import io.qwp.client.table.write.internal.ledger.ServerClock;
import io.qwp.client.table.write.internal.ledger.SqlDatabase;
import io.qwp.client.table.write.internal.ledger.WalPosition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;

/** Checks the queries that the exactly-once sink uses to find out whether a commit happened. */
final class LedgerChecks {
  private static final String LEDGER = "_qwp_commits";

  static final List<Check> ALL =
      List.of(
          guarantee("current_data_id() names the database", LedgerChecks::dataId),
          guarantee("query_activity() ids rise, and the start time stays", LedgerChecks::clock),
          detail("SHOW PARAMETERS gives the idle timeout", LedgerChecks::idleTimeout),
          detail("An acknowledged commit is on the disk", LedgerChecks::commitMode),
          guarantee("A ledger can be created, written and read back", LedgerChecks::scratchLedger),
          guarantee("This user may read and write " + LEDGER, LedgerChecks::realLedger),
          guarantee(
              "tables() and wal_transactions() count and time a table's commits",
              LedgerChecks::commits),
          guarantee("INSERT ATOMIC ... SELECT is one transaction", LedgerChecks::atomicInsert));

  private LedgerChecks() {}

  private static Finding dataId(Scratch scratch) {
    String sql = "SELECT current_data_id()";
    Object id = scratch.value(sql);
    try (QwpQueryClient other = QwpQueryClient.fromConfig(scratch.config())) {
      Object again = other.query(sql).toList().get(0).getObject(0);
      return id instanceof UUID && id.equals(again)
          ? Finding.holds(id.toString())
          : Finding.broken("two connections got " + id + " and " + again);
    }
  }

  private static Finding clock(Scratch scratch) {
    ServerClock first = database(scratch).clock();
    ServerClock second = database(scratch).clock();
    return second.queryId() > first.queryId()
            && first.startedMicros() == second.startedMicros()
            && first.startedMicros() > 0
            && first.startedMicros() <= first.micros()
        ? Finding.holds(
            "this should be the server's last start: "
                + Instant.EPOCH.plus(first.startedMicros(), ChronoUnit.MICROS))
        : Finding.broken("two readings were " + first + " and " + second);
  }

  private static Finding idleTimeout(Scratch scratch) {
    return scratch
        .parameters()
        .idleTimeout()
        .map(timeout -> Finding.holds("a commit in doubt can wait " + timeout.toSeconds() + " s"))
        .orElse(Finding.broken("a commit in doubt may wait until the server restarts"));
  }

  private static Finding commitMode(Scratch scratch) {
    String mode =
        String.valueOf(
            scratch.value(
                "SELECT value FROM (SHOW PARAMETERS) WHERE property_path = 'cairo.commit.mode'"));
    return mode.equalsIgnoreCase("sync")
        ? Finding.holds("cairo.commit.mode=" + mode)
        : Finding.skipped("not promised by cairo.commit.mode=" + mode + ", and not assumed");
  }

  /**
   * Uses a scratch copy of the ledger table. The real one would belong to the user that runs this
   * check, and a job may be creating it at the same time.
   */
  private static Finding scratchLedger(Scratch scratch) {
    String table = scratch.table("writer VARCHAR, v LONG", "DEDUP UPSERT KEYS(ts, writer)");
    for (long value = 1; value <= 2; value++) {
      scratch
          .queries()
          .execute(
              "INSERT INTO " + table + " (writer, v, ts) VALUES ($1, $2, $3)",
              new Binds().setVarchar(0, "w").setLong(1, value).setTimestampMicros(2, 0));
    }
    return Finding.expecting(2L, scratch.applied(table, "SELECT sum(v) FROM %s"));
  }

  private static Finding realLedger(Scratch scratch) {
    if (scratch.tables().describe(LEDGER).isEmpty()) {
      return Finding.skipped("not there yet, or hidden from this user; the first job creates it");
    }
    // The server checks permissions even though these statements read and write no row.
    scratch.execute("INSERT INTO %1$s SELECT * FROM %1$s LIMIT 0".formatted(LEDGER));
    return Finding.holds("");
  }

  private static Finding commits(Scratch scratch) {
    String table = scratch.table("v LONG");
    scratch.write(Scratch.rows(table, 2, 1));
    scratch.write(Scratch.rows(table, 2, 1));
    scratch.tables().awaitApplied(table, Scratch.PATIENCE);
    List<WalPosition> positions = database(scratch).positions(List.of(table));
    if (positions.isEmpty()) {
      return Finding.broken("tables() has no wal_txn for the table");
    }
    // A lost transaction's number is reused, so the sink tells the two apart by their commit
    // times.
    scratch.write(Scratch.rows(table, 2, 1));
    WalPosition position = positions.get(0);
    return Finding.expecting(
        "2 and 2",
        position.transaction()
            + " and "
            + database(scratch).survivingTransactions(position).orElse(-1));
  }

  private static Finding atomicInsert(Scratch scratch) {
    String table = scratch.table("v LONG");
    // Use more rows than a non-atomic INSERT commits in one batch by default.
    scratch.execute(
        "INSERT ATOMIC INTO %s SELECT x, cast(x AS TIMESTAMP) FROM long_sequence(1000001)"
            .formatted(table));
    return Finding.expecting(
        1L, scratch.applied(table, "SELECT max(sequencerTxn) FROM wal_transactions('%s')"));
  }

  private static SqlDatabase database(Scratch scratch) {
    return new SqlDatabase(scratch::withQueries);
  }
}
