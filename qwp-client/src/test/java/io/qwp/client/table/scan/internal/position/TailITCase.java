package io.qwp.client.table.scan.internal.position;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.TailSettings.LateRows;
import io.qwp.client.table.scan.internal.ReadRequest;
import io.qwp.client.table.scan.internal.TailPlanner;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Following a table whose rows are only ever added, or dropped with their partition. */
class TailITCase extends TailFixture {

  @ParameterizedTest
  @ValueSource(strings = {"WAL", "BYPASS WAL"})
  void deliversLateRowsAndIdenticalTwinsOnce(String wal) {
    create(wal);
    Follower follower = start().settle();
    write(1, 3, "x * 1000");
    follower.settle();
    write(4, 1, "2999");
    write(2, 1, "2000");
    write(2, 1, "2000");

    assertThat(follower.settle().settle().ids()).containsExactly(1, 2, 2, 2, 3, 4);
  }

  @Test
  void findsABurstAmongTheNewestMillionAndScatteredRowsBeforeThem() {
    create("WAL");
    columns = List.of("id");
    write(1, 1_600_000, "x * 100");
    Follower follower = start().settle();
    follower.checkpoint();

    write(1_600_001, 100_000, "60000100 + x * 999");
    write(1_700_001, 1_000, "x * 59000");
    follower.restore();

    assertThat(follower.settle().ids()).isEqualTo(ids(1_701_000));
    assertThat(((TailPosition) follower.position()).storedBytes()).isLessThan(15_000_000);
  }

  @Test
  void stopsAtABurstFarBackAndGoesOnFromItsCheckpointAsTold() {
    create("WAL");
    write(1, 2_000, "x * 10000");
    Follower follower = start(Follower.SMALL).settle();
    follower.checkpoint();
    write(3_001, 1_000, "100000 + x");
    write(2_001, 1, "90000000");

    assertThatThrownBy(follower::settle)
        .isInstanceOf(ScanException.class)
        .hasMessageContainingAll(table, "Too many rows", "'scan.late-rows' = 'count'", "'reread'");

    settings = settings.withLateRows(LateRows.COUNT);
    follower.restore(read());
    assertThat(follower.settle().ids()).isEqualTo(ids(2_001));
    assertThat(follower.lateRows).isEqualTo(1_000);

    settings = settings.withLateRows(LateRows.REREAD);
    follower.restore(read());
    assertThat(follower.settle().ids()).contains(ids(3_001, 4_000)).hasSizeLessThan(3_001 + 2_000);
  }

  @Test
  void deliversAnyBackfillOfATimeThatHadNoRows() {
    create("WAL");
    write(1, 1_000, DAY + " + 5000 + x");
    write(1_001, 1_000, 3 * DAY + " + x");
    Follower follower = start(Follower.SMALL).settle();

    write(2_001, 2_000, 2 * DAY + " + x");
    write(4_001, 2_000, DAY + " + x");

    assertThat(follower.settle().ids()).isEqualTo(ids(6_000));
  }

  @Test
  void deliversARowFromTheFutureAndKeepsTheWatermark() {
    create("WAL");
    write(1, 1, "10");
    write(2, 1, "" + FUTURE);
    Follower follower = start().settle();
    assertThat(follower.watermark()).isEqualTo(10);

    write(3, 1, "20");
    run("ALTER TABLE %s DROP PARTITION WHERE ts > '2100'");
    write(4, 1, "30");

    assertThat(follower.settle().ids()).isEqualTo(ids(4));
    assertThat(follower.watermark()).isEqualTo(30);
  }

  @Test
  void letsRowsWithinTheClockSkewMoveTheWatermark() {
    create("WAL");
    long ahead = Instant.now().plus(Duration.ofHours(5)).toEpochMilli() * 1_000;
    write(1, 1, "" + ahead);
    settings = settings.withClockSkew(Duration.ofHours(6));

    assertThat(start().settle().watermark()).isEqualTo(ahead);
  }

  @Test
  void aRowThatExpiresOrIsDroppedHidesNoLateRow() {
    create("TTL 3 DAYS WAL");
    write(1, 1, "5");
    write(2, 1, "" + DAY);
    write(3, 1_000, 2 * DAY + " + x * 10");
    Follower follower = start(Follower.SMALL).settle();

    write(1_003, 1, 2 * DAY + " + 15");
    write(1_004, 1, 4 * DAY + " + " + HOUR);
    assertThat(SERVER.queryLong("SELECT min(id) FROM " + table)).isEqualTo(2);
    assertThat(follower.settle().ids()).isEqualTo(ids(1_004));

    write(1_005, 1, "" + 3 * DAY);
    write(1_006, 1_000, 4 * DAY + " + x");
    follower.settle();
    run("ALTER TABLE %s DROP PARTITION LIST '1970-01-04'");
    write(2_006, 1, 2 * DAY + " + 25");
    assertThat(follower.settle().ids()).isEqualTo(ids(2_006));
  }

  @Test
  void deliversThePartitionOrTableThatTakesThePlaceOfOneThatWasDropped() {
    create("WAL");
    write(1, 1_000, "x * 2");
    write(1_001, 1_000, DAY + " + x");
    Follower follower = start(Follower.SMALL).settle();

    run("ALTER TABLE %s DROP PARTITION LIST '1970-01-01'");
    write(2_001, 1_000, "x * 2 + 1");
    assertThat(follower.settle().ids()).isEqualTo(ids(3_000));

    SERVER.execute("DROP TABLE " + table);
    create("WAL");
    write(3_001, 5, DAY + " + 998 + x * 3");
    assertThat(follower.settle().ids()).isEqualTo(ids(3_005));
  }

  @Test
  void tellsRowsApartByAColumnThatWasAddedWhileTheReadWasStopped() {
    create("WAL");
    write(1, 1_000, "x");
    Follower follower = start(Follower.SMALL).settle();
    follower.checkpoint();
    run("ALTER TABLE %s ADD COLUMN note VARCHAR");
    run("INSERT INTO %s VALUES (1000, 0, 1000, 'twin'), (3, 0, 3, 'late')");

    follower.restore(read());
    follower.settle();
    run("INSERT INTO %s VALUES (5, 0, 5, 'old twin')");

    assertThat(follower.settle().rows.subList(1_000, follower.rows.size()))
        .extracting(row -> row.get(3))
        .containsExactly("late", "twin", "old twin");
  }

  @Test
  void goesOnWithFewerColumnsOrAnotherFilterOrStart() {
    create("WAL");
    write(1, 1_000, "x * 10");
    Follower follower = start(Follower.SMALL).settle();
    follower.checkpoint();
    write(1_001, 2, "20000 + x");

    columns = List.of("id");
    filters = List.of("id != 1002");
    follower.restore(
        new ReadRequest(table, null, null, filters, Instant.now(), null, true, false, settings)
            .resolve(client, columns, List.of()));
    follower.settle();
    write(1_003, 1, "15");

    assertThat(follower.settle().ids()).hasSize(1_002).endsWith(1_000, 1_001, 1_003);
  }

  @Test
  void followsATimestampWithMoreRowsThanItCanList() {
    create("WAL");
    write(1, 5_000, "7");
    Follower follower = start(Follower.SMALL);
    for (int rows : new int[] {300, 900, 3_000}) {
      follower.advanceUntil(it -> it.rows.size() > rows);
      follower.checkpoint();
      follower.restore();
    }
    follower.settle();
    write(5_001, 5_000, "7");

    assertThat(follower.settle().ids()).isEqualTo(ids(10_000));
    assertThat(((TailPosition) follower.position()).storedBytes()).isLessThan(20_000);
  }

  @Test
  void streamsWideRowsThatShareTheNewestTimestampAndFindsALateOneAmongThem() {
    run("CREATE TABLE %s (id LONG, doc VARCHAR, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL");
    String insert =
        "INSERT INTO %s SELECT x, rpad('', 20000, 'x'), 7::TIMESTAMP FROM long_sequence";
    run(insert + "(1500)");
    Follower follower = start().settle();
    run(insert + "(1)");

    assertThat(follower.settle().ids()).hasSize(1_501).startsWith(1, 1, 2);
    assertThat(follower.mostBytesInAPoll).isBetween(1L, 4L << 20);
  }

  @Test
  void keepsItsStateWithinTheBudgetWhateverTheNumberOfPartitions() {
    create("WAL");
    write(1, 30_000, "x * " + DAY / 500);
    Follower follower = start(new Limits(300, 64, 256, 16, 50_000)).settle();
    write(30_001, 60, "(x - 1) * " + DAY + " + 1");

    assertThat(follower.settle().ids()).isEqualTo(ids(30_060));
    assertThat(((TailPosition) follower.position()).storedBytes()).isLessThan(50_000 + 7_000);
  }

  @Test
  void holdsBackTheWatermarkButNoRow() {
    create("WAL");
    settings = settings.withLateness(Duration.ofHours(1));
    write(1, 3, "x * " + HOUR);

    Follower follower = start().settle();

    assertThat(follower.ids()).isEqualTo(ids(3));
    assertThat(follower.watermark()).isEqualTo(2 * HOUR);
  }

  @Test
  void movesTheWatermarkToTheLastRowOfAQuietTable() {
    create("WAL");
    settings = settings.withLateness(Duration.ofMillis(200));
    write(1, 3, "x");
    Follower follower = start();

    follower.advanceUntil(it -> it.watermark() == 3);

    assertThat(follower.ids()).isEqualTo(ids(3));
  }

  @Test
  void keepsTheWatermarkBehindRowsThatASuspendedTableHasNotApplied() {
    create("WAL");
    write(1, 1, "10");
    Follower follower = start().settle();
    write(3, 1, "30");
    SERVER.execute("ALTER TABLE " + table + " SUSPEND WAL");
    SERVER.execute("INSERT INTO " + table + " VALUES (2, 0, 20)");

    assertThat(follower.settle().settle().ids()).containsExactly(1, 3);
    assertThat(follower.watermark()).isEqualTo(10);
    assertThat(follower.suspended).isTrue();

    run("ALTER TABLE %s RESUME WAL");
    assertThat(follower.settle().ids()).isEqualTo(ids(3));
    assertThat(follower.watermark()).isEqualTo(30);
    assertThat(follower.suspended).isFalse();
  }

  @Test
  void fromTheLatestDeliversEveryLaterCommitWhateverItsTime() {
    create("WAL");
    write(101, 2_000, "x * 10");
    write(3_000, 1, "" + FUTURE);
    Follower follower = startAtLatest(Follower.SMALL);
    write(1, 1, "30000");
    assertThat(follower.settle().ids()).containsExactly(1);

    write(2, 1, "15");
    write(3, 1, "19995");
    write(4, 1, "" + FUTURE);

    assertThat(follower.settle().ids()).isEqualTo(ids(4));
    assertThat(follower.watermark()).isEqualTo(30_000);
  }

  @Test
  void fromTheLatestStopsAtALateRowAmongRowsThatItHasYetToLearn() {
    create("WAL");
    write(1, 2_000, "x * 10");
    Follower follower = startAtLatest(Follower.SMALL);
    write(2_001, 1, "15");

    assertThatThrownBy(follower::settle).hasMessageContainingAll("1 late row", "'count'");
  }

  @Test
  void ridesOutConnectionsThatAreCutInsideADelivery() throws Exception {
    create("WAL");
    write(1, 50_000, "x / 700");
    try (FaultProxy proxy = FaultProxy.to(SERVER);
        QwpQueryClient cut = QwpQueryClient.fromConfig(proxy.url() + "max_batch_rows=1000;")) {
      ReadRequest.Resolved read = read();
      TailPlanner.Plan plan = new TailPlanner(client, read.scan(), read.tail()).fromStart(1, 0);
      Follower follower = new Follower(cut, read, Limits.of(settings), Follower.positionsOf(plan));
      var fault = proxy.cutAfterReplyBytes(200_000);

      assertThat(follower.settle().ids()).isEqualTo(ids(50_000));
      assertThat(fault).isDone();
    }
  }

  @Test
  void asksForAnAuditOnlyWhenARowMayHaveChanged() {
    createKeyed();
    TableWatch watch = new TableWatch(client, read().scan().relation(), TableWatch.Marks.NONE);
    assertThat(watch.advance(watch.walStatus())).isTrue();

    write(1, 100, "x * 10");
    write(101, 5, "x");
    assertThat(watch.advance(watch.walStatus())).isFalse();

    write(1, 1, "10");
    assertThat(watch.advance(watch.walStatus())).isTrue();

    SERVER.execute("ALTER TABLE " + table + " SUSPEND WAL");
    SERVER.execute("UPDATE " + table + " SET v = 1");
    assertThat(watch.advance(watch.walStatus())).as("the update cannot be seen yet").isFalse();
    run("ALTER TABLE %s RESUME WAL");
    assertThat(watch.advance(watch.walStatus())).isTrue();
    assertThat(watch.advance(watch.walStatus())).isFalse();
  }

  @Test
  void waitsForAReplicaThatLacksRowsWhichItHasDelivered() {
    try (QwpServer primary = QwpServer.start();
        QwpServer replica = QwpServer.start();
        QwpQueryClient first = QwpQueryClient.fromConfig(primary.url());
        QwpQueryClient second = QwpQueryClient.fromConfig(replica.url())) {
      insert(primary, 1, 5, "x");
      insert(primary, 6, 5, "5 + x");
      insert(replica, 1, 5, "x");
      replica.awaitApplied(table);
      ReadRequest.Resolved read =
          new ReadRequest(table, null, null, filters, null, null, true, false, settings)
              .resolve(first, columns, List.of());
      TailPlanner.Plan plan = new TailPlanner(first, read.scan(), read.tail()).fromStart(1, 0);
      Position position =
          new Follower(first, read, Follower.SMALL, Follower.positionsOf(plan)).settle().position();

      Follower follower = new Follower(second, read, Follower.SMALL, List.of(position));
      IntStream.range(0, 4).forEach(step -> follower.advance());
      insert(replica, 6, 6, "5 + x");
      replica.awaitApplied(table);

      assertThat(follower.settle().ids()).containsExactly(11);
    }
  }
}
