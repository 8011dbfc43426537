package io.qwp.client.table.scan.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.table.scan.internal.query.Condition;
import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.client.table.scan.internal.query.Filter;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.RowCounter;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.TableUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class SplitPlannerITCase extends ScanFixture {

  @Test
  void balancesRowsUnderSkewAndInsideOnePartition() {
    insert(1, 9_000, "x");
    insert(9_001, 1_000, "x * 1000000000L");

    List<CountedRange> splits = new SplitPlanner(client, scan(), 1, 4).plan();

    assertThat(splits)
        .extracting(CountedRange::rows)
        .containsExactly(2_500L, 2_500L, 2_500L, 2_500L);
    assertThat(sorted(readAll(scan(), 4))).isEqualTo(ids(10_000));
  }

  @Test
  void keepsTheRowsOfOneTimestampTogether() {
    insert(1, 900, "7");
    insert(901, 100, "x + 7");

    List<CountedRange> splits = new SplitPlanner(client, scan(), 1, 3).plan();

    assertThat(splits).extracting(CountedRange::rows).containsExactly(900L, 50L, 50L);
  }

  @Test
  void leavesASmallTableInOnePieceAndAnEmptyOneInNone() {
    insert(1, 0, "x");
    assertThat(new SplitPlanner(client, scan(), 8, 0).plan()).isEmpty();

    insert(1, 1_000, "x");
    assertThat(new SplitPlanner(client, scan(), 8, 0).plan())
        .containsExactly(new CountedRange(new TimeRange(1, 1_001), 1_000));
  }

  @Test
  void takesABoundOfAnyNumberOfDigitsForATimestamp() {
    insert(1, 16, "cast(power(10, x) AS LONG)");
    SERVER.awaitApplied(table);
    RowCounter counter = new RowCounter(client, scan().relation());

    long bound = 5;
    for (int below = 0; below <= 16; below++, bound *= 10) {
      assertThat(counter.count(new TimeRange(-bound, bound))).isEqualTo(below);
      assertThat(counter.count(TimeRange.ALL.startingAt(bound))).isEqualTo(16 - below);
    }
  }

  @Test
  void plansOnlyTheTimeThatAFilterLeaves() {
    insert(1, 1_000, "x");
    Scan scan = scan();
    Condition late = new Condition.Comparison("ts", Condition.Operator.GREATER, 900);

    assertThat(new SplitPlanner(client, scan.where(Filter.of(late, scan.relation())), 1, 2).plan())
        .extracting(CountedRange::range)
        .containsExactly(new TimeRange(901, 951), new TimeRange(951, 1_001));
  }

  @Test
  void refusesToPassOverAcknowledgedRowsOfASuspendedTableEvenThroughViews() {
    insert(1, 1, "x");
    SERVER.execute("CREATE VIEW %1$s_inner AS (SELECT * FROM %1$s)".formatted(table));
    SERVER.execute("CREATE VIEW outer_%1$s AS (SELECT * FROM %1$s_inner)".formatted(table));
    SERVER.awaitApplied(table);
    SERVER.execute("ALTER TABLE " + table + " SUSPEND WAL");
    insert(2, 1, "x");

    for (Scan scan :
        List.of(
            scan(),
            scan("outer_" + table),
            query("SELECT * FROM " + table.toUpperCase(Locale.ROOT), null))) {
      assertThatThrownBy(() -> readAll(scan, 0))
          .isInstanceOf(TableUnavailableException.class)
          .hasMessageContaining(table);
    }
    SERVER.execute("ALTER TABLE " + table + " RESUME WAL");
    assertThat(sorted(readAll(scan("outer_" + table), 0))).isEqualTo(ids(2));
  }

  @Test
  void readsViewsAndTablesWithoutADesignatedTimestamp() {
    insert(1, 3_000, "x * 1000000");
    SERVER.awaitApplied(table);
    SERVER.execute("CREATE VIEW %1$s_v AS (SELECT * FROM %1$s WHERE id <= 2000)".formatted(table));
    SERVER.execute("CREATE TABLE %1$s_plain AS (SELECT id FROM %1$s)".formatted(table));
    SERVER.execute(
        "CREATE MATERIALIZED VIEW %1$s_mv AS (SELECT max(id) id, ts FROM %1$s SAMPLE BY 1s) PARTITION BY DAY"
            .formatted(table));
    await().atMost(Duration.ofMinutes(1)).until(() -> SERVER.count(table + "_mv") == 3_000);

    assertThat(sorted(readAll(scan(table + "_v"), 3))).isEqualTo(ids(2_000));
    assertThat(sorted(readAll(scan(table + "_plain"), 3))).isEqualTo(ids(3_000));
    assertThat(sorted(readAll(scan(table + "_mv"), 3))).isEqualTo(ids(3_000));
  }

  @Test
  void splittingAQueryDoesNotChangeItsResult() {
    insert(1, 2_000, "x * x * 1000L");
    for (String sql :
        List.of(
            "SELECT sum(id) id, ts FROM %1$s SAMPLE BY 2s FILL(PREV);",
            "SELECT b.id, a.ts FROM %1$s a ASOF JOIN (SELECT * FROM %1$s WHERE id %% 7 = 1) b",
            "SELECT id, ts FROM (SELECT id, id %% 50 k, ts FROM %1$s) LATEST ON ts PARTITION BY k",
            "SELECT id, CASE WHEN id %% 3 = 0 THEN cast(NULL AS TIMESTAMP) ELSE cast(1000 - id AS TIMESTAMP) END ts FROM %1$s")) {
      List<Long> whole = readAll(query(sql.formatted(table), null), 0);

      assertThat(whole).hasSizeGreaterThan(40);
      assertThat(new SplitPlanner(client, query(sql.formatted(table), "ts"), 1, 5).plan())
          .hasSize(5);
      assertThat(sorted(readAll(query(sql.formatted(table), "ts"), 5)))
          .as(sql)
          .isEqualTo(sorted(whole));
    }
  }

  @Test
  void describesAQueryAndRunsItWithOtherBinds() {
    String sql =
        "SELECT x id, cast(1.5m AS DECIMAL(12,3)) d, #u33 g, ARRAY[[x * 1.0]] a FROM long_sequence(9) WHERE x <= $1";
    Relation relation = Relation.ofQuery(client, sql, List.of(), null, List.of(1L));

    assertThat(relation.columns())
        .extracting(Column::type)
        .containsExactly(
            ColumnType.LONG,
            ColumnType.decimal(18, 3),
            ColumnType.geoHash(15),
            ColumnType.doubleArray(2));
    assertThat(readAll(Scan.of(relation.withBinds(List.of(3L))), 0)).containsExactly(1L, 2L, 3L);
  }

  private Scan query(String sql, String timeColumn) {
    return Scan.of(Relation.ofQuery(client, sql, List.of(), timeColumn, List.of()));
  }
}
