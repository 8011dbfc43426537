package io.qwp.client.table.scan.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.table.scan.TailSettings.ChangelogMode;
import io.qwp.client.table.scan.TailSettings.LateRows;
import io.qwp.client.table.scan.internal.position.Follower;
import io.qwp.client.table.scan.internal.position.TailFixture;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.client.table.scan.internal.query.ViewKeys;
import io.qwp.client.table.schema.internal.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Following a table whose rows change. */
class TailChangesITCase extends TailFixture {

  @ParameterizedTest
  @ValueSource(longs = {5, 900, 1_000})
  void anUpsertStopsAnInsertOnlyReadAndAnUpsertReadGoesOnFromItsCheckpoint(long id) {
    createKeyed();
    write(1, 1_000, "x");
    Follower follower = start(Follower.SMALL).settle();
    write(1, 1_000, "x");
    follower.settle().checkpoint();

    write(id, 1, 42, "" + id);

    assertThatThrownBy(follower::settle)
        .isInstanceOf(ScanException.class)
        .hasMessageContainingAll("1 row(s)", table, "'scan.changelog-mode' = 'upsert'");
    assertThat(follower.ids()).isEqualTo(ids(1_000));

    settings = settings.withChangelogMode(ChangelogMode.UPSERT);
    follower.restore(read());
    assertThat(follower.settle().rows).hasSize(1_001).last().matches(row -> row.get(1).equals(42L));
  }

  @ParameterizedTest
  @CsvSource({"WAL, 5, true", "WAL, 990, true", "BYPASS WAL, 990, true", "WAL, 990, v = 0"})
  void anUpdateStopsAnInsertOnlyRead(String wal, long id, String filter) {
    create(wal);
    filters = List.of(filter);
    write(1, 1_000, "x");
    Follower follower = start(Follower.SMALL).settle();

    run("UPDATE %s SET v = 1 WHERE id = " + id);

    assertThatThrownBy(follower::settle).hasMessageContaining("changed after they were read");
    assertThat(follower.ids()).isEqualTo(ids(1_000));
  }

  @Test
  void countingLeavesOutAChangedRowAndDeliversANewOneBesideIt() {
    createKeyed();
    settings = settings.withLateRows(LateRows.COUNT);
    write(1, 1_000, "x");
    Follower follower = start(Follower.SMALL).settle();

    run("INSERT INTO %s VALUES (5, 1, 5), (1001, 0, 5), (1000, 1, 1000), (1002, 0, 1000)");

    assertThat(follower.settle().settle().ids()).isEqualTo(ids(1_002));
    assertThat(follower.lateRows).isEqualTo(2);
  }

  @Test
  void anUpsertReadHasNoLimitFarBack() {
    createKeyed();
    settings = settings.withChangelogMode(ChangelogMode.UPSERT);
    write(1, 3_000, "x / 1000");
    Follower follower = start(Follower.SMALL).settle();

    write(1, 3_000, 7, "x / 1000");
    write(3_001, 2_000, 7, "0");

    assertThat(latest(follower.settle()))
        .hasSize(5_000)
        .allSatisfy((id, v) -> assertThat(v).isEqualTo(7L));
  }

  @Test
  void anUpsertReadWhoseConsumerTakesNoDeletesStopsAtAKeyThatIsGone() {
    createKeyed();
    settings = settings.withChangelogMode(ChangelogMode.UPSERT);
    write(1, 10, "x");
    Follower follower = start().settle();

    run("UPDATE %s SET id = 99 WHERE id = 3");

    assertThatThrownBy(follower::settle).hasMessageContainingAll("1 row(s)", "cannot retract");
  }

  @Test
  void retractsTheGroupsThatACorrectionTakesFromAView() {
    createKeyed();
    followed = table + "_view";
    settings = settings.withDeletes(true);
    run(
        "CREATE MATERIALIZED VIEW %s_view AS (SELECT v, sum(id) total, ts FROM %s WHERE v >= 0 SAMPLE BY 1h) PARTITION BY DAY");
    write(1, 250, 7, "x * " + HOUR);
    awaitTotal(31_375);
    Follower follower = start().settle();
    follower.checkpoint();
    follower.restore();

    write(30, 1, 8, "" + 30 * HOUR);
    write(1, 23, -1, "x * " + HOUR);
    write(101, 150, -1, "(100 + x) * " + HOUR);
    awaitTotal(4_774);
    follower.advanceUntil(it -> it.deletes.size() >= 174);

    assertThat(follower.settle().deletes).hasSize(174).allMatch(row -> row.get(0).equals(7L));
    assertThat(follower.deletes)
        .extracting(row -> row.get(2))
        .doesNotHaveDuplicates()
        .contains(Instant.EPOCH.plus(Duration.ofHours(30)));
    assertThat(follower.rows).hasSize(251).last().matches(row -> row.get(0).equals(8L));
  }

  @Test
  void anUpsertReadStopsAtTwoRowsWithADeclaredKey() {
    create("WAL");
    settings = settings.withChangelogMode(ChangelogMode.UPSERT).withKey(List.of("ts", "id"));
    write(1, 3, "5");
    Follower follower = start().settle();

    write(2, 1, 9, "5");

    assertThatThrownBy(follower::settle).hasMessageContaining("have the same key [ts, id]");
  }

  @Test
  void namesADroppedColumnAndGoesOnFromItsCheckpointAfterAChangeOfType() {
    create("WAL");
    write(1, 1_000, 7, "x");
    Follower follower = start(Follower.SMALL).settle();
    follower.checkpoint();
    run("ALTER TABLE %s ALTER COLUMN v TYPE INT");
    write(1_001, 1, "5");
    assertThatThrownBy(follower::settle).hasMessageContaining("now arrives as INT");

    follower.restore(read());
    assertThat(follower.settle().ids()).isEqualTo(ids(1_001));

    run("ALTER TABLE %s DROP COLUMN v");
    assertThatThrownBy(follower::settle)
        .isInstanceOf(ScanException.class)
        .hasMessageContainingAll(table, "Invalid column: v");
  }

  @Test
  void followsAMaterializedViewAsUpsertsThroughAFullRefresh() {
    create("WAL");
    followed = table + "_view";
    run(
        "CREATE MATERIALIZED VIEW %s_view AS (SELECT id, sum(v) total, ts FROM %s SAMPLE BY 1h) PARTITION BY DAY");
    assertThat(read().tail().isUpsert()).isTrue();
    assertThat(read().tail().key()).containsExactly("id", "ts");
    write(1, 1_000, 1, "x * " + HOUR / 10);
    awaitTotal(1_000);
    Follower follower = start(Follower.SMALL).settle();

    write(1, 2, 1, "x * " + HOUR / 10);
    write(1_000, 1, 5, "" + 100 * HOUR);
    awaitTotal(1_007);
    assertThat(follower.settle().rows).hasSize(1_003);
    assertThat(latest(follower)).containsEntry(2L, 2L).containsEntry(1_000L, 6L);

    run("UPDATE %s SET v = 3");
    SERVER.execute("REFRESH MATERIALIZED VIEW " + followed + " FULL");
    follower.advanceUntil(it -> latest(it).values().stream().mapToLong(v -> v).sum() == 3_009);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "SELECT ts, id % 2 AS odd, round(avg(v), 1) + 1 a, count() n FROM %s SAMPLE BY 1m | ts,odd",
        "SELECT max(v) \"a from\", concat(id, 'sum(,') s, ts FROM %s SAMPLE BY 1m | s,ts",
        "SELECT timestamp_floor('m', ts) ts, /* sum(, */ id, LAST (v) v FROM %s | ts,id"
      })
  void findsWhatAViewIsGroupedBy(String query, String key) {
    create("WAL");
    run("CREATE MATERIALIZED VIEW %s_view AS (" + query + ") TIMESTAMP(ts) PARTITION BY DAY");

    assertThat(ViewKeys.of(client, new Tables(client).require(table + "_view")))
        .containsExactly(key.split(",", -1));
  }

  @Test
  void refusesAKeyThatDoesNotTellTheRowsApart() {
    create("WAL");
    settings = settings.withChangelogMode(ChangelogMode.UPSERT);
    assertThatThrownBy(this::read).hasMessageContaining("An upsert read needs a key");

    run("ALTER TABLE %s DEDUP ENABLE UPSERT KEYS(ts, id)");
    settings = settings.withKey(List.of("TS"));
    assertThatThrownBy(this::read).hasMessageContaining("must hold [id, ts]");

    settings = settings.withKey(List.of());
    columns = List.of("v", "ts");
    assertThatThrownBy(this::read).hasMessageContaining("'id' is not among the columns");
  }

  @Test
  void takesAKeyWithoutTheTimestampOnlyWhileThereIsJustOne() {
    createKeyed();
    settings = settings.withChangelogMode(ChangelogMode.UPSERT).withKey(List.of("id"));
    write(1, 2, "0");
    Follower follower = start().settle();
    write(2, 1, 9, "0");
    assertThat(latest(follower.settle())).isEqualTo(Map.of(1L, 0L, 2L, 9L));

    write(2, 1, "1");

    assertThatThrownBy(follower::settle).hasMessageContaining("Add 'ts' to the key");
    assertThatThrownBy(this::read).hasMessageContaining("must hold [id, ts]");
  }

  private void awaitTotal(long total) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> SERVER.queryLong("SELECT coalesce(sum(total), 0) FROM " + followed) == total);
    SERVER.awaitApplied(followed);
  }

  /** The last value of the second column for each value of the first. */
  private static Map<Long, Long> latest(Follower follower) {
    Map<Long, Long> values = new TreeMap<>();
    follower.rows.forEach(row -> values.put((Long) row.get(0), (Long) row.get(1)));
    return values;
  }
}
