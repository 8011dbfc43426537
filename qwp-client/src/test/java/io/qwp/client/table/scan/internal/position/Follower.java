package io.qwp.client.table.scan.internal.position;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.ReadRequest;
import io.qwp.client.table.scan.internal.ScanCursors;
import io.qwp.client.table.scan.internal.ScanFixture;
import io.qwp.client.table.scan.internal.TailPlanner;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanCursor;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.follow.Tail;
import io.qwp.client.table.scan.internal.query.Scan;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/**
 * Takes the place of Flink or Beam: runs a continuous read step by step, with checkpoints and
 * restores.
 */
public final class Follower implements ScanListener {
  /** Limits so small that a few thousand rows produce every kind of block. */
  public static final Limits SMALL = new Limits(300, 64, 256, 16, 200_000);

  /** Each row's values, in the order of delivery. */
  public final List<List<Object>> rows = new ArrayList<>();

  /** The values of each delete. A restore does not remove them. */
  public final List<List<Object>> deletes = new ArrayList<>();

  public long lateRows;
  long mostBytesInAPoll;
  boolean suspended;

  private final QwpQueryClient client;
  private final Limits limits;
  private final Queue<ScanStep> steps = new ArrayDeque<>();
  private Scan scan;
  private TailSettings settings;

  /** The ranges of the history that are left, and then the tail. */
  private List<Position> positions = new ArrayList<>();

  private List<Position> savedPositions;
  private int savedRows;
  private ScanCursor cursor;

  public Follower(
      QwpQueryClient client, ReadRequest.Resolved read, Limits limits, List<Position> start) {
    this.client = client;
    this.scan = read.scan();
    this.settings = read.tail();
    this.limits = limits;
    this.positions.addAll(start);
    checkpoint();
    restore();
  }

  static List<Position> positionsOf(TailPlanner.Plan plan) {
    List<Position> positions = new ArrayList<>();
    plan.history().forEach(part -> positions.add(part.start()));
    positions.add(plan.tail());
    return positions;
  }

  /** Takes one step, or polls once if none is waiting. */
  void advance() {
    ScanStep step = steps.poll();
    if (step == null) {
      steps.addAll(cursor.poll());
      long bytes =
          steps.stream()
              .flatMap(polled -> polled.runs().stream())
              .filter(RowRun::endsBatch)
              .mapToLong(run -> run.batch().wireSize())
              .sum();
      mostBytesInAPoll = Math.max(mostBytesInAPoll, bytes);
      return;
    }
    for (RowRun run : step.runs()) {
      for (int i = run.from(); i < run.to(); i++) {
        int row = i;
        (step.deletes() ? deletes : rows)
            .add(
                IntStream.range(0, scan.columns().size())
                    .mapToObj(column -> run.batch().column(column).getObject(row))
                    .toList());
      }
    }
    step.release();
    assertThat(step.next().time() >= watermark() || positions.get(0) instanceof TailPositionV1)
        .as("the watermark never moves back")
        .isTrue();
    positions.set(0, step.next());
    if (cursor.isFinished() && steps.isEmpty()) {
      Position history = ScanFixture.stored(positions.remove(0));
      int last = positions.size() - 1;
      positions.set(
          last, ((TailPosition) positions.get(last)).adopt((TailPosition) history, scan, settings));
      open();
    }
  }

  public void advanceUntil(Predicate<Follower> condition) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              for (int i = 0; i < 1_000 && !condition.test(this); i++) {
                advance();
              }
              return condition.test(this);
            });
  }

  /** Runs until a round that began after this call leaves nothing to do. */
  public Follower settle() {
    advanceUntil(Follower::isBetweenRounds);
    advance();
    advanceUntil(it -> isBetweenRounds() && (!(cursor instanceof Tail tail) || tail.isSettled()));
    return this;
  }

  private boolean isBetweenRounds() {
    return steps.isEmpty() && !cursor.delay().isZero();
  }

  public void checkpoint() {
    savedPositions = positions.stream().map(ScanFixture::stored).toList();
    savedRows = rows.size();
  }

  /** Goes back to the last checkpoint, and forgets the rows since. */
  public void restore() {
    positions = new ArrayList<>(savedPositions);
    rows.subList(savedRows, rows.size()).clear();
    open();
  }

  public void restore(ReadRequest.Resolved read) {
    scan = read.scan();
    settings = read.tail();
    restore();
  }

  private void open() {
    if (cursor != null) {
      cursor.close();
    }
    steps.clear();
    cursor =
        positions.get(0) instanceof TailPosition position
            ? Tail.open(client, scan, settings, limits, position, this)
            : ScanCursors.open(client, scan, settings, positions.get(0), this);
  }

  Position position() {
    return positions.get(0);
  }

  public long watermark() {
    return position().time();
  }

  /** The first column of each row, sorted. */
  public long[] ids() {
    return rows.stream().mapToLong(row -> (Long) row.get(0)).sorted().toArray();
  }

  @Override
  public void onLateRows(long count) {
    lateRows += count;
  }

  @Override
  public void onPoll(long rowsAhead, boolean isSuspended) {
    suspended = isSuspended;
  }
}
