package io.qwp.flink.source;

import static io.qwp.flink.testing.SharedCluster.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.Environment;
import io.qwp.testkit.QwpServer;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.CompiledPlan;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogDescriptor;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.types.Row;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QwpCatalogITCase {
  private static final QwpServer SERVER = QwpServer.shared();

  private final TableEnvironment tables = SharedCluster.tables(RuntimeExecutionMode.STREAMING, 1);
  private final String table = QwpServer.uniqueTable("catalog");

  @BeforeEach
  void useCatalog() {
    tables.getConfig().setLocalTimeZone(ZoneId.of("UTC"));
    tables.executeSql("CREATE CATALOG quest WITH ('type' = 'qwp', 'url' = '" + SERVER.url() + "')");
    tables.useCatalog("quest");
  }

  @AfterEach
  void closeCatalogs() {
    for (String name : tables.listCatalogs()) {
      tables.getCatalog(name).ifPresent(Catalog::close);
    }
  }

  @Test
  void keepsEachColumnsPrecisionAndTheKeys() throws Exception {
    SERVER.execute(
        "CREATE TABLE "
            + table
            + " (k SYMBOL, ns TIMESTAMP_NS, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts, k)");
    String time = "TIMESTAMP '2024-01-01 00:00:00.123456789'";

    tables.executeSql("INSERT INTO %s VALUES ('a', %s, %2$s)".formatted(table, time)).await();

    ResolvedSchema schema = tables.from(table).getResolvedSchema();
    assertThat(schema.getColumnDataTypes())
        .map(Object::toString)
        .containsExactly("STRING", "TIMESTAMP_LTZ(9)", "TIMESTAMP_LTZ(6) NOT NULL");
    assertThat(rows(tables, "SHOW CREATE TABLE " + table).toString())
        .contains("PRIMARY KEY (`k`, `ts`)");
    assertThat(
            rows(
                tables,
                "SELECT 1, * FROM %1$s WHERE ns >= %2$s UNION ALL SELECT 2, * FROM %1$s WHERE ts >= %2$s"
                    .formatted(table, time)))
        .containsExactly(
            Row.of(
                1,
                "a",
                Instant.parse("2024-01-01T00:00:00.123456789Z"),
                Instant.parse("2024-01-01T00:00:00.123456Z")));
  }

  @Test
  void aNullInAKeyIsReadFoundAndUpserted() throws Exception {
    SERVER.execute(
        "CREATE TABLE "
            + table
            + " (k SYMBOL, n LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts, k)");
    SERVER.execute("INSERT INTO " + table + " VALUES ('a', 7, 0), (NULL, 8, 0)");

    assertThat(rows(tables, "SELECT n FROM " + table + " WHERE k IS NULL"))
        .containsExactly(Row.of(8L));
    tables
        .executeSql(
            """
      INSERT INTO %s SELECT k, COUNT(*), ts FROM (
        SELECT NULLIF(k, '') k, CAST(TO_TIMESTAMP_LTZ(ms, 3) AS TIMESTAMP_LTZ(6)) ts
        FROM (VALUES ('', 0), ('', 0), ('a', 0)) AS v(k, ms))
      GROUP BY k, ts"""
                .formatted(table))
        .await();
    assertThat(rows(tables, "SELECT k, n FROM " + table))
        .containsExactlyInAnyOrder(Row.of("a", 1L), Row.of(null, 2L));
  }

  @Test
  void aNullInAKeyIsFoundBesideARowtimeColumn() {
    SERVER.execute(
        "CREATE TABLE "
            + table
            + " (k SYMBOL, n LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts, k)");
    SERVER.execute("INSERT INTO " + table + " VALUES ('a', 7, 0), (NULL, 8, 0), (NULL, 9, 1)");
    tables.executeSql(
        "CREATE CATALOG timed WITH ('type' = 'qwp', 'rowtime-column' = 'rt', 'url' = '"
            + SERVER.url()
            + "')");
    String query =
        """
        SELECT SUM(n) FROM TABLE(TUMBLE(TABLE timed.qdb.%s, DESCRIPTOR(rt), INTERVAL '1' SECOND))
        WHERE k IS NULL GROUP BY window_start, window_end"""
            .formatted(table);
    tables.executeSql("CREATE TEMPORARY TABLE nowhere (n BIGINT) WITH ('connector' = 'blackhole')");

    assertThat(rows(tables, query)).containsExactly(Row.of(17L));
    assertThat(rows(tables, "SHOW CREATE TABLE timed.qdb." + table).toString())
        .contains("PRIMARY KEY");
    assertThat(tables.compilePlanSql("INSERT INTO nowhere " + query).asJsonString())
        .contains("SOURCE_WATERMARK");
  }

  @Test
  void keepsItsPasswordOutOfCompiledPlansAndFromAnotherUrl() throws Exception {
    try (QwpServer guarded = QwpServer.start(settings -> settings.basicAuth("ann", "hunter2"))) {
      for (String name : List.of("a", "b")) {
        guarded.execute(
            "CREATE TABLE "
                + name
                + " (n INT, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts)");
      }

      String catalog =
          "CREATE CATALOG guarded WITH ('type' = 'qwp', 'url' = '%s', 'username' = 'ann', 'password' = 'hunter2')"
              .formatted(guarded.url());
      tables.executeSql(catalog);

      String plan =
          tables
              .compilePlanSql("INSERT INTO guarded.qdb.b SELECT * FROM guarded.qdb.a")
              .asJsonString();

      guarded.execute("INSERT INTO a VALUES (1, 0)");
      tables.executeSql("DROP CATALOG guarded");
      tables.executeSql(catalog);
      tables.executePlan(PlanReference.fromJsonString(plan)).await();

      assertThat(plan).doesNotContain("hunter2");
      assertThat(guarded.count("b")).isEqualTo(1);
      assertThatThrownBy(
              () ->
                  tables.explainSql(
                      "SELECT * FROM guarded.qdb.a /*+ OPTIONS('url' = '"
                          + guarded.url()
                          + "') */"))
          .hasStackTraceContaining("401");
    }
  }

  @Test
  void aSecretThatIsReferredToOrInTheEnvironmentIsNeverShown() throws Exception {
    try (QwpServer guarded = QwpServer.start(settings -> settings.basicAuth("ann", "hunter2"));
        Environment unused =
            Environment.with(
                Map.of(
                    "QWP_PASSWORD",
                    "hunter2",
                    "QDB_CLIENT_CONF",
                    guarded.url() + "username=ann;password=hunter2;"))) {
      String login =
          "'url' = '%s', 'username' = 'ann', 'password' = '${env:QWP_PASSWORD}'"
              .formatted(guarded.url());
      tables.useCatalog("default_catalog");
      tables.executeSql("CREATE CATALOG referred WITH ('type' = 'qwp', " + login + ")");
      tables.executeSql("CREATE CATALOG ambient WITH ('type' = 'qwp')");
      tables.executeSql("CREATE TABLE a (n INT) WITH ('connector' = 'qwp', " + login + ")");
      tables.executeSql("CREATE TABLE b (n INT) WITH ('connector' = 'qwp')");
      tables.executeSql("INSERT INTO a VALUES 1").await();
      CompiledPlan plan = tables.compilePlanSql("INSERT INTO b SELECT * FROM a");
      plan.execute().await();

      assertThat(rows(tables, "SELECT n FROM referred.qdb.b UNION ALL SELECT n FROM ambient.qdb.b"))
          .containsExactly(Row.of(1), Row.of(1));
      assertThat(
              plan.asJsonString()
                  + rows(tables, "SHOW CREATE CATALOG referred")
                  + rows(tables, "SHOW CREATE TABLE a")
                  + rows(tables, "SHOW CREATE TABLE ambient.qdb.b"))
          .contains("${env:QWP_PASSWORD}")
          .doesNotContain("hunter2");
    }
  }

  @Test
  void showsNoLiteralPasswordOfATemporaryTableOrOfACatalogThatCannotConnect() throws Exception {
    try (QwpServer guarded = QwpServer.start(settings -> settings.basicAuth("ann", "hunter2"))) {
      String create =
          "CREATE TEMPORARY TABLE %s (n INT) WITH ('connector' = 'qwp', 'table-name' = 't', 'url' = '%s)";
      tables.executeSql(
          create.formatted("a", guarded.url() + "', 'username' = 'ann', 'password' = 'hunter2'"));
      tables.executeSql(create.formatted("b", guarded.url() + "username=ann;password=hunter2;'"));
      tables.executeSql("CREATE TEMPORARY TABLE c LIKE b");
      tables.executeSql("INSERT INTO a VALUES 1").await();

      assertThat(rows(tables, "SELECT n FROM c")).containsExactly(Row.of(1));
      for (String name : List.of("a", "b", "c")) {
        assertThat(rows(tables, "SHOW CREATE TABLE " + name).toString()).doesNotContain("hunter2");
      }
      assertThatThrownBy(
              () ->
                  tables.executeSql(
                      "CREATE CATALOG refused WITH ('type' = 'qwp', 'url' = '%s', 'username' = 'bob', 'password' = 'hunter2')"
                          .formatted(guarded.url())))
          .extracting(ExceptionUtils::stringifyException)
          .asString()
          .contains("401")
          .doesNotContain("hunter2");
    }
  }

  @Test
  void takesValuesAsTheyAreTyped() {
    tables.executeSql(
        "CREATE CATALOG typed WITH ('type' = 'qwp', 'url' = ' %s ', 'default-database' = ' db ', 'sink.delivery-guarantee' = 'At Least Once')"
            .formatted(SERVER.url()));
    tables.executeSql(
        "CREATE TABLE typed.db."
            + table
            + " (s STRING, ts TIMESTAMP_LTZ(6)) WITH ('sink.partition-by' = ' hour ', 'sink.symbol-columns' = ' `S`; ')");

    assertThat(
            SERVER.query(
                "SELECT partitionBy, dedup FROM tables() WHERE table_name = '" + table + "'"))
        .containsExactly(List.of("HOUR", false));
  }

  @Test
  void createsFromAQueryThenAltersRenamesAndDrops() throws Exception {
    tables
        .executeSql(
            "CREATE TABLE "
                + table
                + " WITH ('sink.symbol-columns' = 's') AS"
                + " SELECT s, TO_TIMESTAMP_LTZ(5, 3) ts FROM (VALUES ('a'), ('a')) AS v(s)")
        .await();
    tables.executeSql("ALTER TABLE " + table + " ADD (n BIGINT)");
    String renamed = table + "_2";
    tables.executeSql("ALTER TABLE " + table + " RENAME TO " + renamed);

    assertThat(tables.listTables()).contains(renamed).doesNotContain(table);
    assertThat(SERVER.query("SELECT \"column\", type FROM table_columns('" + renamed + "')"))
        .containsExactly(
            List.of("s", "SYMBOL"),
            List.of("ts", "TIMESTAMP"),
            List.of("_qwp_id", "LONG"),
            List.of("n", "LONG"));
    assertThat(tables.from(renamed).getResolvedSchema().getPrimaryKey()).isEmpty();
    Row row = Row.of("a", Instant.ofEpochMilli(5), null);
    assertThat(rows(tables, "SELECT * FROM " + renamed)).containsExactly(row, row);

    tables.executeSql("DROP TABLE " + renamed);
    tables.executeSql("DROP TABLE IF EXISTS " + renamed);
    assertThat(SERVER.tableExists(renamed)).isFalse();
  }

  @Test
  void givesAWatermarkWhenReadsAreContinuousAndShowsNoConnectString() {
    SERVER.execute(
        "CREATE TABLE "
            + table
            + " (rowtime INT, \"time\" TIMESTAMP) TIMESTAMP(\"time\") PARTITION BY DAY WAL");
    tables.executeSql(
        "CREATE CATALOG live WITH ('type' = 'qwp', 'scan.mode' = 'continuous', 'url' = '"
            + SERVER.url()
            + "')");

    assertThat(rows(tables, "SHOW CREATE TABLE live.qdb." + table).toString())
        .contains("WATERMARK FOR `_rowtime` AS")
        .doesNotContain(SERVER.address());
    assertThat(tables.explainSql("SELECT * FROM live.qdb." + table))
        .contains("watermark=[SOURCE_WATERMARK()]");
  }

  @ParameterizedTest
  @CsvSource({
    "'url', ws::nope=1;password=hunter2;, nope",
    "'scan.moed', x, scan.moed",
    "host, db:9009, belongs to another connector"
  })
  void namesABadOptionWithoutPrintingTheOthers(String key, String value, String named) {
    Map<String, String> options =
        new HashMap<>(Map.of("type", "qwp", "url", SERVER.url() + "username=a;password=hunter2;"));
    options.put(key, value);

    Throwable failure =
        catchThrowable(
            () ->
                tables.createCatalog(
                    "bad", CatalogDescriptor.of("bad", Configuration.fromMap(options))));

    assertThat(ExceptionUtils.stringifyException(failure))
        .contains(named)
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          CREATE TABLE $new (a INT, b AS a + 1)                       | cannot store a watermark, or a computed
          CREATE TABLE $new (a INT) WITH ('connector' = 'datagen')    | connector 'datagen'
          CREATE TABLE $new (a INT) WITH ('scan.mode' = 'continuous') | cannot store the option 'scan.mode'
          CREATE TABLE $new (a INT) PARTITIONED BY (a)                | partitions only by time
          CREATE TABLE $new (a INT, A INT)                            | letter case
          CREATE TABLE $old (a INT)                                   | already exists
          CREATE VIEW $new AS SELECT 1                                | create a TEMPORARY one
          ALTER TABLE $old DROP a                                     | can only rename a table
          """)
  void refusesWhatItCouldNotKeep(String statement, String message) {
    SERVER.execute("CREATE TABLE " + table + " (a INT, b INT)");

    assertThatThrownBy(
            () -> tables.executeSql(statement.replace("$old", table).replace("$new", table + "_2")))
        .hasStackTraceContaining(message);
    assertThat(SERVER.tableExists(table + "_2")).isFalse();
  }
}
