package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.cursor.Retries;
import io.qwp.client.table.scan.internal.cursor.ScanCursor;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.position.BlockLayout;
import io.qwp.client.table.scan.internal.position.Ledger;
import io.qwp.client.table.scan.internal.position.Limits;
import io.qwp.client.table.scan.internal.position.TailPosition;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.RowCounter;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.schema.internal.WalStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a table, and delivers each committed row once, whatever its timestamp.
 *
 * <p>QuestDB has no change feed, so the reader keeps a {@link Ledger} of what it has delivered, in
 * blocks of time. Each round counts rows to find the blocks that have changed ({@link
 * ChangeFinder}), reads those again to find their new rows ({@link Reconciler}), spends some time
 * on changes that no count shows ({@link Audit}), and moves the watermark ({@link Frontier}). New
 * rows at the end of the table are no special case: the last block is empty and has no end.
 */
public final class Tail implements ScanCursor {
  private static final Logger LOG = LoggerFactory.getLogger(Tail.class);

  /** A table that was replaced may have reached the same transaction, so even quiet is checked. */
  private static final Duration LONGEST_QUIET = Duration.ofSeconds(10);

  private final LedgerReader reader;
  private final Relation relation;
  private final RowCounter counter;
  private final TailSettings settings;
  private final Limits limits;
  private final ScanListener listener;
  private final Frontier frontier;
  private final Audit audit = new Audit();
  private final Retries retries;
  private long nextRoundNanos = System.nanoTime();
  private @Nullable Round round;

  /** What the last round that left nothing undone saw, and when. */
  private @Nullable Sighting settled;

  private long settledNanos;
  private TailPosition reported;
  private boolean suspended;

  /** While this stays the same, the table has not changed. */
  private record Sighting(long appliedTxn, OptionalLong present) {}

  /** One look at the table, and the work that it found. */
  private static final class Round {
    final long watermark;
    final @Nullable Sighting sighting;
    final Map<TimeRange, Long> counts = new HashMap<>();

    /** Blocks before this have had their turn. */
    long from = Long.MIN_VALUE;

    /** Blocks from here on are left for the next round, which follows at once. */
    long backlogFrom = Long.MAX_VALUE;

    boolean audited;

    Round(long watermark, @Nullable Sighting sighting) {
      this.watermark = watermark;
      this.sighting = sighting;
    }
  }

  Tail(
      QwpQueryClient client,
      Scan scan,
      TailSettings settings,
      Limits limits,
      TailPosition start,
      ScanListener listener) {
    this.reader = new LedgerReader(client, scan, settings, limits, start, listener);
    this.relation = scan.relation();
    this.counter = new RowCounter(client, relation);
    this.settings = settings;
    this.limits = limits;
    this.listener = listener;
    this.frontier = new Frontier(scan.followedTime(), settings.lateness());
    this.retries = new Retries(relation, listener);
    this.reported = start;
  }

  /** A tail, or the cursor for a range of its history. */
  public static ScanCursor open(
      QwpQueryClient client,
      Scan scan,
      TailSettings settings,
      Limits limits,
      TailPosition start,
      ScanListener listener) {
    return start.isEndless()
        ? new Tail(client, scan, settings, limits, start, listener)
        : new HistoryCursor(
            new LedgerReader(client, scan, settings, limits, start, listener),
            new Retries(scan.relation(), listener));
  }

  @Override
  public List<ScanStep> poll() {
    try {
      Round current = round == null ? startRound() : round;
      round = current;
      if (reader.isDelivering()) {
        List<ScanStep> steps = reader.deliver(Math.min(current.watermark, current.backlogFrom));
        if (!steps.isEmpty()) {
          retries.onProgress();
        }
        return steps;
      }
      return reconcileNext(current) || auditNext(current)
          ? reader.takeDeletes()
          : endRound(current);
    } catch (QwpException e) {
      close();
      nextRoundNanos = System.nanoTime();
      retries.onFailure(e);
      return List.of();
    }
  }

  private Round startRound() {
    long now = System.nanoTime();
    nextRoundNanos = now + settings.pollInterval().toNanos();
    OptionalLong present = counter.newestPresent(settings.clockSkew());
    present.ifPresent(time -> frontier.see(time, now));
    WalStatus wal = walStatus();
    boolean applied = wal != null && wal.appliedTxn() >= wal.committedTxn();
    Sighting sighting = wal != null && applied ? new Sighting(wal.appliedTxn(), present) : null;
    Round next = new Round(frontier.readable(wal), sighting);
    long ahead = 0;
    if (sighting == null
        || !sighting.equals(settled)
        || now - settledNanos > LONGEST_QUIET.toNanos()) {
      settled = null;
      settledNanos = now;
      ahead = findChanges(next, wal, present.orElse(Long.MIN_VALUE));
    }
    listener.onPoll(ahead, suspended);
    return next;
  }

  /** Marks the blocks that need a turn, and returns about how many rows they have gained. */
  private long findChanges(Round next, @Nullable WalStatus wal, long present) {
    ReadKeys.checkStillDistinct(counter, relation, settings);
    if (reader.watch().advance(wal)) {
      reader.suspectAll();
    }
    long recentFrom = reader.ledger().startOfNewest(limits.recentRows(), present);
    long gained = 0;
    for (ChangeFinder.Change change :
        ChangeFinder.find(reader.table(), reader.ledger(), recentFrom)) {
      reader.recount(change.block(), change.count());
      next.counts.put(change.block().range(), change.count());
      gained +=
          change.block().isUnread() ? 0 : Math.max(0, change.count() - change.block().weight());
    }
    if (gained > limits.windowRows()) {
      // The newest rows are still to come, so those on the way to them need not be listed.
      recentFrom =
          counter.startOfNewest(reader.ledger().range().endingAt(present + 1), limits.recentRows());
    }
    reader.keep(new BlockLayout.Recent(recentFrom, present));
    return gained;
  }

  private @Nullable WalStatus walStatus() {
    WalStatus wal = reader.watch().walStatus();
    if (wal != null && wal.suspended() && !suspended) {
      LOG.warn("The reader waits. {}", wal.suspension(relation.name()).getMessage());
    }
    suspended = wal != null && wal.suspended();
    return wal;
  }

  private boolean reconcileNext(Round current) {
    Optional<Block> next =
        reader
            .ledger()
            .firstUncounted(current.from)
            .filter(block -> block.range().from() < current.backlogFrom);
    if (next.isEmpty()) {
      return false;
    }
    TimeRange range = next.get().range();
    Long counted = current.counts.remove(range);
    Reconciler.Outcome outcome =
        reader.reconcile(
            next.get(), counted != null ? counted : reader.table().count(range), false);
    current.backlogFrom = Math.min(current.backlogFrom, outcome.backlogFrom());
    // A block that keeps changing under its delivery must not keep the others waiting.
    current.from = reader.isDelivering() ? range.to() : range.from();
    return true;
  }

  /** An audit stops when the next round is due, but each round has at least one turn for it. */
  private boolean auditNext(Round current) {
    long start = System.nanoTime();
    if (current.audited && (current.backlogFrom != Long.MAX_VALUE || start - nextRoundNanos >= 0)) {
      return false;
    }
    Optional<Block> next = audit.next(reader.ledger());
    if (next.isEmpty()) {
      return false;
    }
    Block block = next.get();
    reader.reconcile(block, reader.table().count(block.range()), true);
    audit.charge(block, System.nanoTime() - start);
    current.audited = true;
    if (block.isUnread()) {
      // Only the next round can say which of the rows that were just listed are old.
      current.backlogFrom = Long.MIN_VALUE;
    }
    return true;
  }

  private List<ScanStep> endRound(Round current) {
    round = null;
    retries.onProgress();
    List<Block> blocks = reader.ledger().blocks();
    Optional<Block> undone = reader.ledger().firstUncounted(Long.MIN_VALUE);
    // Late rows that arrive during a round can push counted ones into the last, endless block.
    long doneUpTo = undone.orElse(blocks.get(blocks.size() - 1)).range().from();
    reader.advanceWatermark(Math.min(current.watermark, doneUpTo));
    if (current.backlogFrom != Long.MAX_VALUE || undone.isPresent()) {
      nextRoundNanos = System.nanoTime();
      settled = null;
    } else {
      settled = current.sighting;
    }
    TailPosition position = position();
    if (position.isSameAs(reported)) {
      return List.of();
    }
    reported = position;
    return List.of(new ScanStep(List.of(), position));
  }

  /** Whether all that the last round found is done, and no block awaits an audit. */
  public boolean isSettled() {
    return round == null
        && reader.ledger().blocks().stream()
            .allMatch(block -> block.isCounted() && block.state() == Block.State.VERIFIED);
  }

  @Override
  public TailPosition position() {
    return reader.position();
  }

  @Override
  public boolean isFinished() {
    return false;
  }

  @Override
  public Duration delay() {
    return round != null
        ? Duration.ZERO
        : Duration.ofNanos(Math.max(0, nextRoundNanos - System.nanoTime()));
  }

  @Override
  public void close() {
    round = null;
    settled = null;
    reader.close();
  }
}
