package io.qwp.flink.table.sink;

import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.flink.source.QwpSource;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.api.Schema;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangelogsITCase extends SqlJobs {
  private static final String CUSTOMERS = "id INT, name STRING, PRIMARY KEY (id) NOT ENFORCED";
  private static final String TOTALS =
      "SUM(v) FROM (VALUES ('A', 1e0), ('A', 2e0), ('B', 5e0)) AS v(sym, v) GROUP BY sym";

  /** Customer 1 is renamed, 2 is deleted, and 3 is deleted and comes back. */
  private void insertChanges() throws Exception {
    List<Row> changes =
        List.of(
            Row.ofKind(INSERT, 1, "a"),
            Row.ofKind(INSERT, 2, "b"),
            Row.ofKind(INSERT, 3, "c"),
            Row.ofKind(UPDATE_BEFORE, 1, "a"),
            Row.ofKind(UPDATE_AFTER, 1, "A"),
            Row.ofKind(DELETE, 2, "b"),
            Row.ofKind(DELETE, 3, "c"),
            Row.ofKind(INSERT, 3, "C"));
    tables
        .fromChangelogStream(
            environment.fromData(
                changes, Types.ROW_NAMED(new String[] {"id", "name"}, Types.INT, Types.STRING)),
            Schema.newBuilder()
                .column("id", "INT NOT NULL")
                .column("name", "STRING")
                .primaryKey("id")
                .build())
        .executeInsert("t")
        .await();
  }

  @Test
  void aGroupedAggregateKeepsOneRowForEachKey() throws Exception {
    declare("sym STRING, total DOUBLE, PRIMARY KEY (sym) NOT ENFORCED", "sink.parallelism=2");

    insert("SELECT sym, " + TOTALS);

    assertThat(select("SELECT * FROM t"))
        .containsExactlyInAnyOrder(Row.of("A", 3.0), Row.of("B", 5.0));
  }

  @Test
  void aConstantInTheKeyMakesUpdatesAndNotDeletes() throws Exception {
    declare("sym STRING, ts TIMESTAMP(3), total DOUBLE, PRIMARY KEY (sym, ts) NOT ENFORCED");

    insert("SELECT sym, TIMESTAMP '2000-01-01 00:00:00', " + TOTALS);

    assertThat(stored("SELECT sym, total FROM %s ORDER BY sym"))
        .containsExactly(List.of("A", 3.0), List.of("B", 5.0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sink.deletes=tombstone", "sink.changelog-mode=history"})
  void anUpdateOfTheKeyAndADeleteOfOnlyAKeyBothRemoveARow(String mode) throws Exception {
    declare("id INT, active BOOLEAN, PRIMARY KEY (id) NOT ENFORCED", mode);
    List<Row> changes =
        List.of(
            Row.ofKind(INSERT, 2, true),
            Row.ofKind(INSERT, 4, true),
            Row.ofKind(UPDATE_BEFORE, 2, true),
            Row.ofKind(UPDATE_AFTER, 20, true),
            Row.ofKind(DELETE, 4, null));

    tables
        .fromChangelogStream(
            environment.fromData(
                changes, Types.ROW_NAMED(new String[] {"id", "active"}, Types.INT, Types.BOOLEAN)),
            Schema.newBuilder()
                .column("id", "INT NOT NULL")
                .column("active", "BOOLEAN")
                .primaryKey("id")
                .build())
        .executeInsert("t")
        .await();

    assertThat(select("SELECT * FROM t")).containsExactly(Row.of(20, true));
  }

  @Test
  void aHistoryKeepsEveryChangeInOrder() throws Exception {
    declare(CUSTOMERS, "sink.changelog-mode=history", "sink.parallelism=2");

    insertChanges();

    assertThat(
            stored(
                "SELECT concat(id, ' ', change_kind, ' ', name) FROM %s ORDER BY id, change_time"))
        .flatExtracting(row -> row)
        .containsExactly(
            "1 insert a",
            "1 update A",
            "2 insert b",
            "2 delete b",
            "3 insert c",
            "3 delete c",
            "3 insert C");
    assertThatThrownBy(() -> select("SELECT * FROM t /*+ OPTIONS('scan.mode' = 'continuous') */"))
        .hasStackTraceContaining("is read as its current state");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sink.deletes=tombstone", "sink.changelog-mode=history"})
  void scansAndLookupsSeeOnlyTheCurrentRows(String mode) throws Exception {
    declare(CUSTOMERS, mode);
    insertChanges();
    tables.executeSql(
        """
        CREATE TABLE orders (id INT, now_time AS PROCTIME())
        WITH ('connector' = 'datagen', 'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '3')
        """);
    List<Row> current = List.of(Row.of(1, "A"), Row.of(3, "C"));

    assertThat(select("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(current);
    assertThat(select("SELECT id FROM t WHERE name IN ('a', 'b', 'C')")).containsExactly(Row.of(3));
    for (String hint :
        List.of(
            "'lookup.async' = 'false'",
            "'lookup.async' = 'true'",
            "'lookup.cache' = 'FULL', 'lookup.full-cache.periodic-reload.interval' = '1 h'")) {
      assertThat(
              select(
                  "SELECT o.id, c.name FROM orders o JOIN t /*+ OPTIONS(%s) */ FOR SYSTEM_TIME AS OF o.now_time c ON o.id = c.id"
                      .formatted(hint)))
          .as(hint)
          .containsExactlyInAnyOrderElementsOf(current);
    }
  }

  @Test
  void tombstonesAreHiddenFromADeclarationThatKnowsNothingOfThem() throws Exception {
    declare(CUSTOMERS, "sink.deletes=tombstone", "sink.tombstone-column=gone");
    insert("VALUES (1, 'a'), (2, 'b')");
    server.execute("INSERT INTO " + table + " (id, gone, _qwp_epoch) VALUES (2, true, 0)");
    tables.executeSql("CREATE CATALOG c WITH ('type' = 'qwp', 'url' = '" + server.url() + "')");

    declare("id INT, name STRING");
    assertThat(select("SELECT * FROM t")).containsExactly(Row.of(1, "a"));
    assertThat(select("SELECT * FROM c.qdb." + table)).containsExactly(Row.of(1, "a"));
    assertThat(
            select(
                "SELECT t.id FROM (SELECT *, PROCTIME() p FROM (VALUES 1, 2) v(id)) o JOIN t FOR SYSTEM_TIME AS OF o.p ON t.id = o.id"))
        .containsExactly(Row.of(1));
    QwpSource<Row> ids =
        QwpSource.builder().setUrl(server.url()).setTable(table).setColumns("id").buildRows();
    assertThat(
            environment
                .fromSource(ids, WatermarkStrategy.noWatermarks(), "ids")
                .executeAndCollect(2))
        .map(row -> row.getField("id"))
        .containsExactly(1);
    declare("id INT, gone BOOLEAN");
    assertThat(select("SELECT id FROM t WHERE gone")).containsExactly(Row.of(2));
    tables.getCatalog("c").orElseThrow().close();
  }

  @Test
  void aDeclarationThatLacksAKeyedTablesColumnMayNotEraseIt() throws Exception {
    declare(CUSTOMERS);
    insert("VALUES (1, 'a')");
    declare("id INT, age INT, PRIMARY KEY (id) NOT ENFORCED");

    assertThatThrownBy(() -> insert("VALUES (1, 30)"))
        .hasStackTraceContaining("the rows lack its columns [name]");
    assertThat(stored("SELECT name FROM %s")).containsExactly(List.of("a"));
  }

  @Test
  void aReadThatFollowsTheTableGetsALaterTombstoneAsADelete() throws Exception {
    declare(
        CUSTOMERS, "sink.deletes=tombstone", "scan.mode=continuous", "scan.changelog-mode=upsert");
    insert("VALUES (2, 'b')");

    try (CloseableIterator<Row> changes = tables.executeSql("SELECT * FROM t").collect()) {
      assertThat(changes.next()).isEqualTo(Row.of(2, "b"));
      server.execute(
          "INSERT INTO " + table + " (id, name, deleted, _qwp_epoch) VALUES (2, 'b', true, 0)");
      assertThat(changes.next()).isEqualTo(Row.ofKind(DELETE, 2, "b"));
    }
  }
}
