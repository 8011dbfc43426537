package io.qwp.client.table.schema.internal;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Stores one text per table for a connector, in the table {@value #TABLE}. A note is keyed by the
 * table's id, so it survives a rename, and a new table with the same name does not inherit it.
 */
public final class TableNotes {
  public static final String TABLE = "_qwp_tables";

  private static final Duration APPLY_TIMEOUT = Duration.ofSeconds(30);
  private static final TableDefinition DEFINITION =
      new TableDefinition(
          TABLE,
          List.of(
              new Column("table_id", ColumnType.INT),
              new Column("note", ColumnType.VARCHAR),
              new Column("epoch", ColumnType.TIMESTAMP)),
          "epoch",
          List.of("table_id", "epoch"),
          TableLayout.DEFAULT);

  private final QwpQueryClient client;
  private final Tables tables;

  public TableNotes(QwpQueryClient client) {
    this.client = client;
    this.tables = new Tables(client);
  }

  /**
   * Fails early if the user lacks the permissions to store notes, before the caller makes a change
   * that needs one.
   */
  public void prepare() {
    if (tables.describe(TABLE).isEmpty()) {
      tables.create(DEFINITION);
    }
  }

  public Optional<String> get(TableSchema table) {
    if (tables.describe(TABLE).isEmpty()) {
      return Optional.empty();
    }
    try (QueryResult result =
        client.query("SELECT note FROM " + TABLE + " WHERE table_id = $1", table.id())) {
      return result.toList().stream().findFirst().map(row -> row.getString(0));
    }
  }

  /** Replaces the table's note after {@link #prepare}, and returns once queries see it. */
  public void put(TableSchema table, String note) {
    client.execute("INSERT INTO " + TABLE + " VALUES ($1, $2, 0)", table.id(), note);
    tables.awaitApplied(TABLE, APPLY_TIMEOUT);
  }
}
