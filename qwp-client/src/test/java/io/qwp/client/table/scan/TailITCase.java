package io.qwp.client.table.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.table.scan.TailSettings.LateRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TailITCase extends ScanFixture {
  private static final long HOUR = Duration.ofHours(1).toNanos() / 1_000;
  private static final long DAY = 24 * HOUR;

  private final List<Long> read = new ArrayList<>();
  private long lateRows;
  private boolean suspended;
  private TailSettings settings = settings(Duration.ZERO, LateRows.FAIL);
  private final ScanListener listener =
      new ScanListener() {
        @Override
        public void onLateRows(long rows) {
          lateRows += rows;
        }

        @Override
        public void onPoll(long rowsAhead, boolean isSuspended) {
          suspended = isSuspended;
        }
      };

  @Test
  void givesACommittedRowInTheNextRound() {
    insert(1, 0, "x");
    Tail tail = start();
    for (int id = 1; id <= 3; id++) {
      insert(id, 1, "10");
      round(tail);
      assertThat(sorted(read)).isEqualTo(ids(id));
    }
  }

  @Test
  void givesEachRowOnceWhenCommitsContinueATimestampAndReadersKeepRestarting() {
    insert(1, 0, "x");
    Random random = new Random(7);
    Scan scan = scan();
    TailPosition position = TailPosition.at(0);
    long rows = 0;
    long time = 0;
    for (int commit = 0; commit < 25; commit++) {
      int count = 1 + random.nextInt(1_500);
      int group = 1 + random.nextInt(2_000);
      insert(rows + 1, count, time + " + x / " + group);
      rows += count;
      time += count / group;
      SERVER.awaitApplied(table);
      try (Tail tail = new Tail(client, scan, settings, position, listener)) {
        for (int polls = random.nextInt(6); polls > 0; polls--) {
          for (ScanStep step : tail.poll()) {
            take(step, read);
            position = (TailPosition) stored(step.next());
          }
        }
      }
    }

    Tail tail = new Tail(client, scan, settings, position, listener);
    round(tail);
    round(tail);

    assertThat(sorted(read)).isEqualTo(ids(rows));
  }

  @Test
  void tellsEqualRowsApartByTheirNumberAndReorderedRowsByTheirValues() {
    insert(5, 2, "10");
    Scan scan = scan();
    Tail tail = start();
    Tail times =
        new Tail(client, scan.select(List.of("ts")), settings, TailPosition.at(0), listener);
    round(tail);
    round(times);
    assertThat(read).containsExactly(5L, 6L, 10L, 10L);
    read.clear();

    SERVER.execute("TRUNCATE TABLE " + table);
    insert(4, 4, "10");
    round(tail);
    round(times);

    assertThat(read).containsExactly(4L, 7L, 10L, 10L);
  }

  @Test
  void closesATimestampWithTooManyRowsToRemember() {
    insert(1, 10, "10");
    Tail tail = start();
    round(tail);
    insert(11, 70_000, "10");
    round(tail);

    assertThat(sorted(read)).isEqualTo(ids(70_010));
    assertThat(tail.position().edge()).isEmpty();
    insert(80_000, 1, "10");
    assertThatThrownBy(() -> round(tail)).hasMessageContaining("1 late row");
  }

  @Test
  void readsARowThatIsLateWithinTheLatenessAndFailsOnOneBeyondIt() {
    settings = settings(Duration.ofHours(1), LateRows.FAIL);
    insert(1, 1, "" + HOUR);
    insert(3, 1, "" + 3 * HOUR);
    Tail tail = start();
    round(tail);
    assertThat(read).containsExactly(1L);

    insert(2, 1, "" + (2 * HOUR + 1));
    insert(4, 1, "" + 4 * HOUR);
    round(tail);
    assertThat(read).containsExactly(1L, 2L, 3L);

    insert(9, 2, "" + (3 * HOUR - 1));
    assertThatThrownBy(() -> round(tail))
        .isInstanceOf(ScanException.class)
        .hasMessageContainingAll("2 late row", table, "1970-01-01T03:00:00Z", "3600000 ms");
  }

  @Test
  void releasesTheLastRowsOfAQuietTable() {
    settings = settings(Duration.ofMillis(200), LateRows.FAIL);
    insert(1, 3, "x");
    Tail tail = start();

    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              tail.poll().forEach(step -> take(step, read));
              return read.size() == 3;
            });
  }

  @Test
  void countsLateRowsOnceWhetherInHistoryOrHiddenByExpiringPartitions() {
    settings = settings(Duration.ZERO, LateRows.COUNT);
    insert(1, 100, "x");
    insert(101, 1, "" + DAY);
    Tail tail = start();
    insert(102, 1, "" + 2 * DAY);
    round(tail);

    insert(201, 3, "5");
    round(tail);
    assertThat(lateRows).isEqualTo(3);

    SERVER.execute("ALTER TABLE " + table + " DROP PARTITION LIST '1970-01-01'");
    insert(301, 1, "" + (DAY + 1));
    round(tail);
    round(tail);
    assertThat(lateRows).isEqualTo(4);
    assertThat(sorted(read)).isEqualTo(ids(102));
  }

  @Test
  void doesNotPassRowsThatASuspendedTableHasNotApplied() {
    insert(1, 1, "10");
    Tail tail = start();
    round(tail);
    insert(3, 1, "30");
    SERVER.awaitApplied(table);
    SERVER.execute("ALTER TABLE " + table + " SUSPEND WAL");
    insert(2, 1, "20");

    for (int i = 0; i < 5; i++) {
      tail.poll().forEach(step -> take(step, read));
    }
    assertThat(read).containsExactly(1L);
    assertThat(suspended).isTrue();

    SERVER.execute("ALTER TABLE " + table + " RESUME WAL");
    round(tail);
    assertThat(read).containsExactly(1L, 2L, 3L);
    assertThat(suspended).isFalse();
  }

  @Test
  void startsAfterTheNewestRowWhenAsked() {
    insert(1, 5, "x");
    Tail tail =
        new Tail(
            client,
            scan(),
            settings,
            new SplitPlanner(client, scan(), 1, 0).planFromLatest().tail(),
            listener);
    insert(6, 2, "x + 5");

    round(tail);

    assertThat(read).containsExactly(6L, 7L);
  }

  /** Reads the history, and returns the tail that follows it. */
  private Tail start() {
    SERVER.awaitApplied(table);
    SplitPlanner.History history = new SplitPlanner(client, scan(), 1, 2).planHistory(settings);
    for (CountedRange split : history.splits()) {
      read.addAll(
          drain(new RangeCursor(client, scan(), RangePosition.of(split.range()), listener)));
    }
    return new Tail(client, scan(), settings, (TailPosition) stored(history.tail()), listener);
  }

  /** Polls until the tail asks for a pause. */
  private void round(Tail tail) {
    SERVER.awaitApplied(table);
    do {
      tail.poll().forEach(step -> take(step, read));
    } while (tail.delay().isZero());
  }

  private static TailSettings settings(Duration lateness, LateRows lateRows) {
    return new TailSettings(lateness, Duration.ofHours(1), lateRows);
  }
}
