package io.qwp.client.table.staging.internal;

import io.qwp.client.codec.Row;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.Ttl;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The table that records every attempt to move a staging table. The records outlive the staging
 * table, because a runner may compute a whole write again after its rows were moved.
 */
final class MoveLedger {
  static final String TABLE = "_qwp_moves";

  /** The content fingerprint that every overwrite uses. */
  static final String ALL_ROWS = "all rows";

  private static final TableDefinition DEFINITION =
      new TableDefinition(
          TABLE,
          List.of(
              new Column("recorded_at", ColumnType.TIMESTAMP),
              new Column("staging", ColumnType.VARCHAR),
              new Column("ticket", ColumnType.VARCHAR),
              new Column("state", ColumnType.VARCHAR),
              new Column("content", ColumnType.VARCHAR),
              new Column("witness_time", ColumnType.LONG),
              new Column("witness_id", ColumnType.LONG)),
          "recorded_at",
          List.of(),
          new TableLayout(PartitionBy.WEEK, Ttl.parse("4 weeks"), 0, List.of()));

  /**
   * The state of an attempt. If an attempt has several records, the state that is declared last
   * here wins.
   */
  enum State {
    BEGUN,
    ABANDONED,
    DONE
  }

  /**
   * Identifies one of the rows that an attempt moves. The move is atomic, so finding this row in
   * the target proves that all rows are there.
   */
  record Witness(long time, long id) {}

  /** One attempt, identified by the name of its ticket table. */
  record Attempt(String ticket, State state, String content, @Nullable Witness witness) {}

  private final Database database;

  MoveLedger(Database database) {
    this.database = database;
  }

  void create() {
    if (!database.exists(TABLE)) {
      database.tables().create(DEFINITION);
    }
  }

  void record(String staging, Attempt attempt, State state) {
    Witness witness = attempt.witness();
    database.execute(
        "INSERT INTO %s VALUES (now(), %s, %s, %s, %s, %s)"
            .formatted(
                Sql.identifier(TABLE),
                Sql.literal(staging),
                Sql.literal(attempt.ticket()),
                Sql.literal(state.name()),
                Sql.literal(attempt.content()),
                witness == null ? "NULL, NULL" : witness.time() + ", " + witness.id()));
  }

  /**
   * Returns the current state of every attempt for this staging table, including everything that
   * was recorded before this call.
   */
  List<Attempt> read(String staging) {
    database.tables().awaitApplied(TABLE, database.timeout());
    Map<String, Attempt> attempts = new HashMap<>();
    for (Row row :
        database.rows(
            "SELECT * FROM %s WHERE staging = %s"
                .formatted(Sql.identifier(TABLE), Sql.literal(staging)))) {
      Attempt attempt = attempt(row);
      attempts.merge(
          attempt.ticket(), attempt, (a, b) -> a.state().compareTo(b.state()) > 0 ? a : b);
    }
    return List.copyOf(attempts.values());
  }

  /** Whether an overwrite from this staging table began, and no attempt is known to have ended. */
  boolean hasUnfinishedOverwrite(String staging) {
    List<Attempt> attempts = database.exists(TABLE) ? read(staging) : List.of();
    return attempts.stream().anyMatch(attempt -> attempt.content().equals(ALL_ROWS))
        && attempts.stream().noneMatch(attempt -> attempt.state() == State.DONE);
  }

  private static Attempt attempt(Row row) {
    return new Attempt(
        Objects.requireNonNull(row.getString("ticket")),
        State.valueOf(Objects.requireNonNull(row.getString("state"))),
        Objects.requireNonNull(row.getString("content")),
        row.isNull("witness_id")
            ? null
            : new Witness(row.getLong("witness_time"), row.getLong("witness_id")));
  }
}
