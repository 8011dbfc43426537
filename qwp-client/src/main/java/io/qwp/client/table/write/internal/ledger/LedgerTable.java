package io.qwp.client.table.write.internal.ledger;

import io.qwp.client.codec.Binds;
import io.qwp.client.codec.Row;
import io.qwp.client.egress.Query;
import io.qwp.client.error.QwpException;
import java.util.Objects;

/** The SQL of the table {@value #NAME}, which has one row for each writer and committer. */
final class LedgerTable {
  static final String NAME = "_qwp_commits";

  /** It is a WAL table, since only those are replicated and take parallel writers. */
  static final String CREATE =
      "CREATE TABLE IF NOT EXISTS "
          + NAME
          + " (writer_started TIMESTAMP, writer VARCHAR, committer VARCHAR, version INT,"
          + " claim_log LONG, claim_transaction INT, claim_open BOOLEAN, claimed_at TIMESTAMP,"
          + " server_started TIMESTAMP, server_query_id LONG,"
          + " committed_log LONG, committed_rows LONG, recorded_at TIMESTAMP, wal_positions VARCHAR)"
          + " TIMESTAMP(writer_started) PARTITION BY DAY WAL"
          + " DEDUP UPSERT KEYS(writer_started, writer, committer)";

  private static final int VERSION = 1;
  private static final String INSERT =
      "INSERT INTO "
          + NAME
          + " (writer_started, writer, committer, version, claim_log, claim_transaction, claim_open,"
          + " claimed_at, server_started, server_query_id, committed_log, committed_rows,"
          + " recorded_at, wal_positions)"
          + " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)";
  private static final String SELECT =
      "SELECT * FROM " + NAME + " WHERE writer_started = $1 AND writer = $2";

  private LedgerTable() {}

  static Query insert(WriterId writer, LedgerEntry entry) {
    Claim claim = entry.claim();
    Progress progress = entry.progress();
    return Query.of(
        INSERT,
        keyOf(writer)
            .setVarchar(2, entry.committer())
            .setInt(3, VERSION)
            .setLong(4, claim.log())
            .setInt(5, claim.transaction())
            .setBoolean(6, claim.open())
            .setTimestampMicros(7, claim.at().micros())
            .setTimestampMicros(8, claim.at().startedMicros())
            .setLong(9, claim.at().queryId())
            .setLong(10, progress.committed())
            .setLong(11, progress.rows())
            .setTimestampMicros(12, progress.micros())
            .setVarchar(13, WalPosition.format(progress.positions())));
  }

  static Query select(WriterId writer) {
    return Query.of(SELECT, keyOf(writer));
  }

  static LedgerEntry entry(Row row) {
    if (row.getInt("version") != VERSION) {
      throw new QwpException(
          "A row of %s has version %d, but this release reads only version %d. Use the release that wrote it."
              .formatted(NAME, row.getInt("version"), VERSION));
    }
    return new LedgerEntry(
        text(row, "committer"),
        new Claim(
            row.getLong("claim_log"),
            row.getInt("claim_transaction"),
            new ServerClock(
                row.getLong("claimed_at"),
                row.getLong("server_started"),
                row.getLong("server_query_id")),
            row.getBoolean("claim_open")),
        new Progress(
            row.getLong("committed_log"),
            row.getLong("committed_rows"),
            row.getLong("recorded_at"),
            WalPosition.parse(text(row, "wal_positions"))));
  }

  private static Binds keyOf(WriterId writer) {
    return new Binds()
        .setTimestampMicros(0, writer.startedMillis() * 1000)
        .setVarchar(1, writer.name());
  }

  private static String text(Row row, String column) {
    return Objects.requireNonNullElse(row.getString(column), "");
  }
}
