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
 * <p>QuestDB has no change feed, so the reader keeps a {@link Ledger} of the rows that it has
 * delivered, divided into blocks of time. Each poll starts a round with four stages. {@link
 * ChangeFinder} counts rows to find the blocks that have changed. {@link Reconciler} reads those
 * blocks again to find their new rows. {@link Audit} spends a limited time on changes that do not
 * affect a count. Finally, {@link Frontier} advances the watermark.
 *
 * <p>Rows appended to the table need no special handling: they fall into the last block, which is
 * empty and has no end.
 */
public final class Tail implements ScanCursor {
  private static final Logger LOG = LoggerFactory.getLogger(Tail.class);

  /**
   * How often the counts are checked even if the table looks unchanged. A table that was replaced
   * can reach the same transaction number.
   */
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

  /** The table's state in the last round that finished all its work. */
  private @Nullable Sighting settled;

  private long settledNanos;
  private TailPosition reported;
  private boolean suspended;

  /**
   * The state that is compared between rounds. While it stays the same, the table has not changed.
   */
  private record Sighting(long appliedTxn, OptionalLong present) {}

  /** One check of the table, and the work that it found. */
  private static final class Round {
    final long watermark;
    final @Nullable Sighting sighting;
    final Map<TimeRange, Long> counts = new HashMap<>();

    /** Blocks before this time have already been compared in this round. */
    long from = Long.MIN_VALUE;

    /**
     * Where the backlog begins. If any is left when the round ends, the next starts without a
     * pause.
     */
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

  /** Opens a tail, or a history cursor if the position has an end. */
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

  /**
   * Marks the blocks that must be compared, and returns an estimate of how many rows they have
   * gained.
   */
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
      // The reader is catching up. Find where the table's newest rows begin, so that older ones
      // can be sketched at once.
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
    enterBacklog(current);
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
    // Move past a block once its delivery starts, so that a block that keeps changing cannot
    // starve the others.
    current.from = reader.isDelivering() ? range.to() : range.from();
    return true;
  }

  /**
   * Lets a round continue into its backlog until the next round is due, which saves the queries
   * that start a round. All earlier blocks must be done, or the watermark could pass their rows.
   */
  private void enterBacklog(Round current) {
    if (!current.audited
        && System.nanoTime() - nextRoundNanos < 0
        && reader
            .ledger()
            .firstUncounted(Long.MIN_VALUE)
            .filter(block -> block.range().from() >= current.backlogFrom)
            .isPresent()) {
      current.backlogFrom = Long.MAX_VALUE;
    }
  }

  /**
   * Audits one block. Auditing stops when the next round is due, but every round may audit at least
   * one.
   */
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
      // Start the next round at once, because it decides which of the newly fingerprinted rows
      // are old enough to sketch.
      current.backlogFrom = Long.MIN_VALUE;
    }
    return true;
  }

  private List<ScanStep> endRound(Round current) {
    round = null;
    retries.onProgress();
    reader.compact();
    List<Block> blocks = reader.ledger().blocks();
    Optional<Block> undone = reader.ledger().firstUncounted(Long.MIN_VALUE);
    // Late rows that arrive during a round can push counted rows into the last block, so the
    // watermark stops before it.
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

  /** Returns whether all work from the last round is done and no block is waiting for an audit. */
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
