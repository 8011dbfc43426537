package io.qwp.flink.source;

import static io.qwp.flink.testing.SharedCluster.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.QwpServer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that are created, replaced and copied through the catalog. */
@Timeout(90)
class CatalogDdlITCase {
  private static final QwpServer SERVER = QwpServer.shared();

  private final List<Catalog> catalogs = new ArrayList<>();
  private final String table = QwpServer.uniqueTable("ddl");
  private final TableEnvironment tables = session(RuntimeExecutionMode.STREAMING, "");

  @AfterEach
  void closeCatalogs() {
    catalogs.forEach(Catalog::close);
  }

  @Test
  void anotherSessionSeesTheDeclaredColumnsUntilQuestDbChangesThem() throws Exception {
    run(
        "CREATE TABLE $t AS SELECT TIMESTAMP '2024-01-01 00:00:00' window_start, TIMESTAMP '2024-01-01 00:01:00' window_end, DATE '2024-01-02' d, 7 n");
    SERVER.execute("ALTER TABLE " + table + " ADD COLUMN later SYMBOL");
    SERVER.awaitApplied(table);
    TableEnvironment other = session(RuntimeExecutionMode.BATCH, "");
    LocalDateTime start = LocalDateTime.of(2024, 1, 1, 0, 0);

    assertThat(rows(other, "SELECT * FROM " + table))
        .containsExactly(Row.of(start, start.plusMinutes(1), LocalDate.of(2024, 1, 2), 7, null));
    assertThat(other.listTables()).contains(table).noneMatch(name -> name.startsWith("_qwp_"));

    SERVER.execute("ALTER TABLE " + table + " DROP COLUMN n");
    SERVER.awaitApplied(table);
    assertThat(types(table))
        .containsExactly("TIMESTAMP_LTZ(6)", "TIMESTAMP_LTZ(6)", "TIMESTAMP_LTZ(3)", "STRING");
  }

  @Test
  void aTableWithNoTimeKeepsItsClockHiddenThroughAlterAndRename() throws Exception {
    run("CREATE TABLE $t_old (n INT)");
    run("ALTER TABLE $t_old ADD (born DATE)");
    run("ALTER TABLE $t_old SET ('sink.bad-rows' = 'skip')");
    run("ALTER TABLE $t_old RENAME TO $t");
    run("INSERT INTO $t VALUES (1, DATE '1950-01-01'), (-2147483648, DATE '1950-01-01')");

    assertThat(rows(tables, "SELECT * FROM " + table))
        .containsExactly(Row.of(1, LocalDate.of(1950, 1, 1)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReplacementMayReadTheOldTableWhichOutlivesARefusalAndAFailure(boolean atomic)
      throws Exception {
    tables.getConfig().set("table.rtas-ctas.atomicity-enabled", String.valueOf(atomic));
    run("CREATE TABLE $t AS SELECT 2 n");
    String replace = "CREATE OR REPLACE TABLE $t AS ";

    assertThatThrownBy(() -> run(replace + "SELECT n, COUNT(*) c FROM $t GROUP BY n"))
        .hasStackTraceContaining("the query updates rows");
    assertThatThrownBy(() -> run(replace + "SELECT 1 a, 2 A"))
        .hasStackTraceContaining("letter case");
    assertThatThrownBy(
            () -> run(replace + "SELECT n FROM $t /*+ OPTIONS('scan.mode' = 'continuous') */"))
        .hasStackTraceContaining("DROP TABLE first");
    assertThatThrownBy(() -> run(replace + "SELECT 1 / (n - 2) n FROM $t"))
        .hasStackTraceContaining("/ by zero");
    run(replace + "SELECT 'UK' country, n * 1.5e0 s FROM $t");

    assertThat(rows(tables, "SELECT * FROM " + table)).containsExactly(Row.of("UK", 3.0));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReplacementDoesNotDropTheTablesKeys(boolean atomic) throws Exception {
    tables.getConfig().set("table.rtas-ctas.atomicity-enabled", String.valueOf(atomic));
    run("CREATE TABLE $t (id INT, n INT, PRIMARY KEY (id) NOT ENFORCED)");

    assertThatThrownBy(() -> run("CREATE OR REPLACE TABLE $t AS SELECT 1 id, 2 n"))
        .hasStackTraceContaining("deduplicates on [id], and its replacement would have no key");
    run("INSERT OVERWRITE $t VALUES (1, 2)");
    run("INSERT INTO $t VALUES (1, 3)");

    assertThat(rows(tables, "SELECT * FROM " + table)).containsExactly(Row.of(1, 3));
  }

  @Test
  void aRefusedQueryCreatesNoTableAndNorDoesAFailedAtomicOne() throws Exception {
    String from = " FROM (VALUES 0, 1) v(n)";
    assertThatThrownBy(() -> run("CREATE TABLE $t AS SELECT n, COUNT(*) c" + from + " GROUP BY n"))
        .hasStackTraceContaining("the query updates rows");
    tables.getConfig().set("table.rtas-ctas.atomicity-enabled", "true");
    assertThatThrownBy(() -> run("CREATE TABLE $t AS SELECT 1 / n q" + from))
        .hasStackTraceContaining("/ by zero");

    assertThat(SERVER.query("SELECT id FROM tables() WHERE table_name LIKE '%" + table + "%'"))
        .isEmpty();
  }

  @Test
  void likeCopiesAKeyedTableAsQuestDbHasIt() throws Exception {
    SERVER.execute(
        "CREATE TABLE %s (k SYMBOL INDEX, id UUID, b BYTE, sent TIMESTAMP, ts TIMESTAMP_NS) TIMESTAMP(ts) PARTITION BY HOUR TTL 2 DAYS WAL DEDUP UPSERT KEYS(ts, k)"
            .formatted(table));

    session(RuntimeExecutionMode.STREAMING, ", 'rowtime-column' = 'rt'")
        .executeSql("CREATE TABLE %s_copy LIKE %1$s".formatted(table));

    assertThat(SERVER.query("SHOW CREATE TABLE " + table + "_copy").toString())
        .isEqualTo(
            SERVER.query("SHOW CREATE TABLE " + table).toString().replace(table, table + "_copy"));
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMING", "BATCH"})
  @SuppressWarnings("deprecation") // PyFlink's to_pandas() calls getSchema().
  void aKeyedTableWithARowtimeServesAsADimensionATemporaryCopyAndATableApiHandle(
      RuntimeExecutionMode mode) {
    SERVER.execute(
        "CREATE TABLE %s (k SYMBOL, n INT, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts, k)"
            .formatted(table));
    SERVER.execute("INSERT INTO " + table + " VALUES ('a', 1, 1000), ('b', 2, 2000)");
    TableEnvironment timed = session(mode, ", 'rowtime-column' = 'rt'");
    timed.useCatalog("default_catalog");
    String name = "quest.qdb." + table;
    timed.executeSql("CREATE TEMPORARY TABLE probes (seen AS PROCTIME()) LIKE " + name);

    assertThat(
            rows(
                timed,
                "SELECT p.k, d.* FROM probes p JOIN %s FOR SYSTEM_TIME AS OF p.seen d ON d.n = p.n + 1"
                    .formatted(name)))
        .map(row -> row.getField(0) + " " + row.getField(1) + " " + row.getField(4))
        .containsExactly("a b 1970-01-01T00:00:00.002Z");
    assertThat(timed.from(name).getSchema().getFieldNames()).containsExactly("k", "n", "ts", "rt");
    assertThat(timed.from(name).execute().collect()).toIterable().hasSize(2);
  }

  @Test
  void aViewUnderASnapshotKeepsItsWatermark() {
    SERVER.execute(
        "CREATE TABLE %s (k SYMBOL, n INT, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(table));
    TableEnvironment timed = session(RuntimeExecutionMode.STREAMING, ", 'rowtime-column' = 'rt'");
    timed.executeSql(
        "CREATE TEMPORARY VIEW versions AS SELECT k, n, rt FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY rt DESC) r FROM %s) WHERE r = 1"
            .formatted(table));

    assertThat(
            timed.explainSql(
                "SELECT v.n FROM %s p JOIN versions FOR SYSTEM_TIME AS OF p.rt v ON v.k = p.k"
                    .formatted(table)))
        .contains("TemporalJoin");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          CREATE TABLE $t (a TIMESTAMP_LTZ(3), b TIMESTAMP_LTZ(3))  | 'timestamp-column'
          CREATE TABLE $t (a INT) WITH ('Sink.TTL' = '1 day')       | is spelt 'sink.ttl'
          CREATE TABLE $t (_qwp_a INT)                              | the connector's own
          CREATE TABLE $t WITH ('url' = 'ws::addr=127.0.0.1:9;') AS SELECT 1 n | cannot store the option 'url'
          """)
  void refusesBeforeItCreates(String statement, String message) {
    tables.getConfig().set("table.rtas-ctas.atomicity-enabled", "true");

    assertThatThrownBy(() -> run(statement)).hasStackTraceContaining(message);
    assertThat(SERVER.tableExists(table)).isFalse();
  }

  private TableEnvironment session(RuntimeExecutionMode mode, String options) {
    TableEnvironment session = SharedCluster.tables(mode, 1);
    session.getConfig().set("table.local-time-zone", "UTC");
    session.executeSql(
        "CREATE CATALOG quest WITH ('type' = 'qwp', 'url' = '%s'%s)"
            .formatted(SERVER.url(), options));
    session.useCatalog("quest");
    catalogs.add(session.getCatalog("quest").orElseThrow());
    return session;
  }

  private void run(String statement) throws Exception {
    tables.executeSql(statement.replace("$t", table)).await();
  }

  private List<String> types(String name) {
    return tables.from(name).getResolvedSchema().getColumnDataTypes().stream()
        .map(Object::toString)
        .toList();
  }
}
