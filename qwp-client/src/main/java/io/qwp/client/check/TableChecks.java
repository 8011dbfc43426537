package io.qwp.client.check;

import static io.qwp.client.check.Check.detail;
import static io.qwp.client.check.Check.guarantee;

import io.qwp.client.check.Check.Finding;
import io.qwp.client.egress.QueryException;
import io.qwp.client.table.schema.internal.TableSchema;
import java.util.List;
import java.util.Objects;

/**
 * Checks the permissions that the connectors need, and that the kinds of table can be told apart.
 */
final class TableChecks {
  static final List<Check> ALL =
      List.of(
          guarantee("Grants: CREATE TABLE, INSERT and SELECT", TableChecks::readAndWrite),
          guarantee("The metadata functions show this user's tables", TableChecks::metadata),
          guarantee("Grant: ADD COLUMN", s -> statement(s, "ALTER TABLE %s ADD COLUMN w LONG")),
          guarantee("Grant: DROP TABLE", s -> statement(s, "DROP TABLE %s")),
          detail("Grant: RENAME TABLE", s -> statement(s, "RENAME TABLE %s TO " + s.name("TABLE"))),
          detail("Grant: TRUNCATE TABLE", s -> statement(s, "TRUNCATE TABLE %s")),
          detail(
              "Grant: DROP PARTITION",
              s -> statement(s, "ALTER TABLE %s DROP PARTITION WHERE ts < 1")),
          guarantee("UPSERT KEYS keep a key's last row", s -> dedup(s, "UPSERT", 2)),
          guarantee("SKIP KEYS keep its first, and are recognised", s -> dedup(s, "SKIP", 1)),
          guarantee("A covering index returns values under no_covering", TableChecks::covering),
          guarantee("A live view is recognised", TableChecks::liveView));

  private TableChecks() {}

  private static Finding readAndWrite(Scratch scratch) {
    String table = scratch.table("v LONG");
    scratch.write(Scratch.rows(table, 1, 7));
    return Finding.expecting(7L, scratch.applied(table, "SELECT v FROM %s"));
  }

  private static Finding metadata(Scratch scratch) {
    String table = scratch.table("v LONG");
    scratch.write(Scratch.rows(table, 1, 7));
    if (scratch.tables().walStatus(table).isEmpty()) {
      return Finding.broken("wal_tables() does not list it");
    }
    scratch.select("SELECT view_name, view_sql FROM views()");
    return Finding.expecting(
        "2 columns, 1 row",
        "%d columns, %s row"
            .formatted(
                scratch.tables().require(table).columns().size(),
                scratch.applied(table, "SELECT sum(numRows) FROM table_partitions('%s')")));
  }

  private static Finding statement(Scratch scratch, String sql) {
    scratch.execute(sql.formatted(scratch.table("v LONG")));
    return Finding.holds("");
  }

  private static Finding dedup(Scratch scratch, String mode, long kept) {
    String table = scratch.name("TABLE");
    String create =
        "CREATE TABLE %s (v LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP %s KEYS(ts)"
            .formatted(table, mode);
    boolean skips = mode.equals("SKIP");
    if (!scratch.understands(() -> scratch.execute(create))) {
      return skips ? Finding.skipped("this server has none") : Finding.broken("not understood");
    }
    scratch.write(Scratch.rows(table, 1, 1));
    scratch.write(Scratch.rows(table, 1, 2));
    if (scratch.tables().keepsFirstRow(scratch.tables().require(table)) != skips) {
      return Finding.broken("SHOW CREATE TABLE does not tell the two kinds of keys apart");
    }
    return Finding.expecting(kept, scratch.applied(table, "SELECT sum(v) FROM %s"));
  }

  private static Finding covering(Scratch scratch) {
    String table = scratch.name("TABLE");
    String create =
        "CREATE TABLE %s (sym SYMBOL INDEX TYPE POSTING INCLUDE (v), v LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(table);
    if (!scratch.understands(() -> scratch.execute(create))) {
      return Finding.skipped("this server has none");
    }
    scratch.execute("INSERT INTO " + table + " VALUES ('A', 7, 0), ('B', 8, 1)");
    Object hinted = scratch.applied(table, "SELECT /*+ no_covering */ v FROM %s WHERE sym = 'A'");
    if (!Long.valueOf(7).equals(hinted)) {
      return Finding.expecting(7L, hinted);
    }
    boolean plain =
        Objects.equals(hinted, scratch.applied(table, "SELECT v FROM %s WHERE sym = 'A'"));
    return Finding.holds(plain ? "and without the hint" : "your own queries need the hint too");
  }

  private static Finding liveView(Scratch scratch) {
    String base = scratch.table("sym SYMBOL, v DOUBLE");
    String view = scratch.name("LIVE VIEW");
    try {
      scratch.execute(
          "CREATE LIVE VIEW %s FLUSH EVERY 1s START FROM NOW AS SELECT ts, sym, avg(v) OVER (PARTITION BY sym ORDER BY ts ROWS 3 PRECEDING) AS mean FROM %s"
              .formatted(view, base));
    } catch (QueryException e) {
      // The connectors never create one, so a missing permission is not a failure.
      return Finding.skipped("this server has none, or this user may not create one");
    }
    return Finding.expecting(TableSchema.Kind.LIVE_VIEW, scratch.tables().require(view).kind());
  }
}
