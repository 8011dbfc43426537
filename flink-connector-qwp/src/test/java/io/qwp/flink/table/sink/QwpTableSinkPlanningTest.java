package io.qwp.flink.table.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneOffset;
import org.apache.flink.api.common.typeutils.base.VoidSerializer;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.types.logical.RawType;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is refused before a job starts. No server listens at the address. */
class QwpTableSinkPlanningTest {
  private static final String COUNTS = "k STRING, ts TIMESTAMP(3), n BIGINT";
  private static final String KEY = ", PRIMARY KEY (k, ts) NOT ENFORCED";
  private static final String GROUPED = "SELECT k, ts, count(*) FROM input GROUP BY k, ts";

  private final TableEnvironment tables =
      TableEnvironment.create(EnvironmentSettings.inStreamingMode());

  private String explain(String columns, String options, String query) {
    tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
    tables.executeSql(
        "CREATE TABLE input (k STRING, ts TIMESTAMP(3)) WITH ('connector' = 'datagen')");
    tables.executeSql(
        "CREATE TABLE t (%s) WITH ('connector' = 'qwp', 'url' = 'ws://127.0.0.1:1', 'username' = 'u', 'password' = 'hunter2' %s)"
            .formatted(columns, options));
    return tables.explainSql("INSERT INTO t " + query, ExplainDetail.JSON_EXECUTION_PLAN);
  }

  @Test
  void theTypesThatQuestDbCannotHoldAreRefusedTogetherEachWithItsWayOut() {
    String raw = new RawType<>(Void.class, VoidSerializer.INSTANCE).asSerializableString();
    assertThatThrownBy(
            () ->
                explain(
                    "o " + raw + ", r ROW<`a-b` INT, x INT, l ARRAY<" + raw + ">>, r_x INT",
                    "",
                    "SELECT * FROM t"))
        .hasStackTraceContaining("4 columns cannot be stored")
        .hasStackTraceContaining("Column 'o' is RAW")
        .hasStackTraceContaining("Cast its RAW")
        .hasStackTraceContaining("'r_a-b' may not contain '-'")
        .hasStackTraceContaining("Columns 'r.x' and 'r_x' are one column")
        .satisfies(e -> assertThat(ExceptionUtils.stringifyException(e)).doesNotContain("hunter2"));
  }

  @Test
  void updatesNeedAKey() {
    assertThatThrownBy(() -> explain(COUNTS, "", GROUPED))
        .hasStackTraceContaining("Updates need a primary key");
  }

  @Test
  void aKeyNeedsTheTimestampThatIsNamed() {
    assertThatThrownBy(
            () ->
                explain(
                    COUNTS + ", PRIMARY KEY (k) NOT ENFORCED",
                    ", 'timestamp-column' = 'ts'",
                    GROUPED))
        .hasStackTraceContaining("must include the designated timestamp");
  }

  @Test
  void deletesAreRefusedWithTheOption() {
    assertThatThrownBy(
            () ->
                explain(
                    COUNTS + KEY,
                    "",
                    "SELECT k, ts, count(*) FROM (" + GROUPED + ") GROUP BY k, ts"))
        .hasStackTraceContaining("Set 'sink.deletes' to 'tombstone'");
  }

  @Test
  void theParallelismIsPlannedAndNoSecretIs() {
    assertThat(explain(COUNTS + KEY, ", 'sink.parallelism' = '13'", GROUPED))
        .contains("\"parallelism\" : 13")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource({"TABLE, ALL, true", "TEMPORARY TABLE, ALL, false", "TABLE, SCHEMA, false"})
  void aCompiledPlanHoldsThePasswordOnlyWhereTheManualSays(
      String kind, String objects, boolean holds) {
    tables.getConfig().set("table.plan.compile.catalog-objects", objects);
    tables.executeSql(
        "CREATE "
            + kind
            + " t (n INT) WITH ('connector' = 'qwp', 'url' = 'ws://127.0.0.1:1', 'username' = 'u', 'password' = 'hunter2')");

    assertThat(tables.compilePlanSql("INSERT INTO t VALUES (1)").asJsonString().contains("hunter2"))
        .isEqualTo(holds);
  }

  @Test
  void aWrongColumnTypeListNamesTheOptionAndTheItem() {
    assertThatThrownBy(() -> explain(COUNTS + KEY, ", 'sink.column-types' = 'k GUID'", GROUPED))
        .hasStackTraceContaining("'sink.column-types' is not valid: 'k GUID'");
  }
}
