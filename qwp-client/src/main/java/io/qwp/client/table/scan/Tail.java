package io.qwp.client.table.scan;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.schema.Tables;
import io.qwp.client.table.schema.WalStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a table as it grows.
 *
 * <p>Each round moves to the {@link Frontier}. The timestamps before it are closed: counted into
 * the {@link Ledger}, then read once. The frontier's own timestamp, the edge, stays open, since a
 * later commit may continue it: it is read again, without the rows that are done.
 */
public final class Tail implements ScanCursor {
  private static final Logger LOG = LoggerFactory.getLogger(Tail.class);

  private final QwpQueryClient client;
  private final Scan scan;
  private final ScanListener listener;
  private final RowCounter counter;
  private final Frontier frontier;
  private final Ledger ledger;
  private final Retries retries;
  private final long pollNanos;
  private TailPosition position;
  private long nextRoundNanos = System.nanoTime();
  private @Nullable Round lastRound;
  private @Nullable ClosedRead closedRead;
  private boolean edgeIsDue;
  private boolean suspended;

  /** What a round saw. While it stays the same, there is nothing new to count or read. */
  private record Round(long readable, long appliedTxn) {}

  private record ClosedRead(RangeCursor cursor, DoneRows done) {}

  public Tail(
      QwpQueryClient client,
      Scan scan,
      TailSettings settings,
      TailPosition start,
      ScanListener listener) {
    this.client = client;
    this.scan = scan;
    this.listener = listener;
    this.position = start;
    this.counter = new RowCounter(client, scan.relation());
    this.frontier = new Frontier(timeOf(scan), settings.lateness());
    this.ledger = new Ledger(scan, counter, settings, listener);
    this.retries = new Retries(scan.relation(), listener);
    this.pollNanos = settings.pollInterval().toNanos();
  }

  /** The column that a tail follows, or an {@link IllegalArgumentException} if there is none. */
  public static TimeColumn timeOf(Scan scan) {
    return scan.relation()
        .time()
        .filter(TimeColumn::designated)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "A continuous read needs a table with a designated timestamp, which %s is not."
                        .formatted(scan.relation())));
  }

  @Override
  public List<ScanStep> poll() {
    if (isCatchingUp()) {
      return readClosed();
    }
    if (edgeIsDue) {
      return readEdge();
    }
    try {
      List<ScanStep> steps = startRound();
      retries.onProgress();
      return steps;
    } catch (QwpException e) {
      retries.onFailure(e);
      return List.of();
    }
  }

  private List<ScanStep> startRound() {
    nextRoundNanos = System.nanoTime() + pollNanos;
    long from = position.time();
    CountedRange ahead = counter.measure(TimeRange.ALL.startingAt(from));
    if (ahead.rows() > 0) {
      frontier.see(ahead.range().to() - 1, System.nanoTime());
    }
    WalStatus wal = walStatus();
    listener.onPoll(Math.max(0, ahead.rows() - position.edge().size()), suspended);
    long readable = frontier.readable(wal);
    Round round = wal == null ? null : new Round(readable, wal.appliedTxn());
    if (round != null && round.equals(lastRound)) {
      return List.of();
    }

    boolean reached = readable != Frontier.NONE && readable >= from;
    long edgeRows = reached ? counter.count(TimeRange.closed(readable, readable)) : 0;
    // An edge with too many rows to remember is closed at once.
    boolean edgeStaysOpen = edgeRows <= StepCutter.MAX_HELD_ROWS;
    TimeRange closing =
        new TimeRange(from, Math.max(from, edgeStaysOpen ? readable : readable + 1));
    List<CountedRange> entries = ledger.update(position.ledger(), closing);

    lastRound = round;
    edgeIsDue = edgeRows > 0 && edgeStaysOpen;
    position = new TailPosition(RangePosition.of(closing), position.edge(), entries);
    return List.of(new ScanStep(List.of(), position));
  }

  private @Nullable WalStatus walStatus() {
    String table = scan.relation().name();
    WalStatus wal = new Tables(client).walStatus(table).orElse(null);
    if (wal != null && wal.suspended() && !suspended) {
      LOG.warn("The reader waits. {}", wal.suspension(table).getMessage());
    }
    suspended = wal != null && wal.suspended();
    return wal;
  }

  private List<ScanStep> readClosed() {
    if (closedRead == null) {
      closedRead =
          new ClosedRead(
              new RangeCursor(client, scan, position.closed(), listener),
              new DoneRows(position, scan.timeIndex()));
    }
    ClosedRead read = closedRead;
    List<ScanStep> steps = new ArrayList<>();
    for (ScanStep step : read.cursor().poll()) {
      List<RowRun> fresh = read.done().subtractFrom(step.runs());
      position =
          new TailPosition(
              (RangePosition) step.next(), read.done().leftAt(step.next()), position.ledger());
      steps.add(new ScanStep(fresh, position));
    }
    if (!isCatchingUp()) {
      close();
    }
    return steps;
  }

  private List<ScanStep> readEdge() {
    List<RowRun> runs = new ArrayList<>();
    RangePosition edge = RangePosition.of(TimeRange.closed(position.time(), position.time()));
    try (RangeCursor cursor = new RangeCursor(client, scan, edge, listener)) {
      while (!cursor.isFinished()) {
        cursor.poll().forEach(step -> runs.addAll(step.runs()));
      }
    }
    List<Long> hashes = new ArrayList<>();
    for (RowRun run : runs) {
      for (int row = run.from(); row < run.to(); row++) {
        hashes.add(RowHash.of(run.batch(), row));
      }
    }
    List<RowRun> fresh = new DoneRows(position, scan.timeIndex()).subtractFrom(runs);
    edgeIsDue = false;
    position = new TailPosition(position.closed(), hashes, position.ledger());
    return List.of(new ScanStep(fresh, position));
  }

  private boolean isCatchingUp() {
    return !position.closed().range().isEmpty();
  }

  @Override
  public TailPosition position() {
    return position;
  }

  @Override
  public boolean isFinished() {
    return false;
  }

  @Override
  public Duration delay() {
    return isCatchingUp() || edgeIsDue
        ? Duration.ZERO
        : Duration.ofNanos(Math.max(0, nextRoundNanos - System.nanoTime()));
  }

  @Override
  public void close() {
    if (closedRead != null) {
      closedRead.cursor().close();
      closedRead = null;
    }
  }
}
