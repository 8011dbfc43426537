package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.digest.ChangedTimes;
import io.qwp.client.table.scan.internal.digest.Difference;
import io.qwp.client.table.scan.internal.digest.RowList;
import io.qwp.client.table.scan.internal.digest.RowLog;
import io.qwp.client.table.scan.internal.digest.RowPicker;
import io.qwp.client.table.scan.internal.digest.RowSketch;
import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.position.Block.State;
import io.qwp.client.table.scan.internal.position.BlockLayout;
import io.qwp.client.table.scan.internal.position.KeyBook;
import io.qwp.client.table.scan.internal.position.Limits;
import io.qwp.client.table.scan.internal.position.RowIdentity;
import io.qwp.client.table.scan.internal.position.TableWatch;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares one block with the table, and decides which of its rows to deliver. */
final class Reconciler {
  private final FollowedTable table;
  private final RowIdentity identity;
  private final BlockLayout layout;
  private final Limits limits;
  private final Undeliverable undeliverable;
  private final TableWatch watch;
  private final Removals removals;
  private final Retractions retractions;
  private final UnreadBlocks unread;
  private final KeyBook book;
  private final TailSettings settings;
  private final boolean upsert;

  /**
   * The result of comparing a block with the table.
   *
   * @param blocks the blocks that replace it. An uncounted one needs either the delivery or another
   *     comparison.
   * @param backlogFrom the start of the rows that were too many for one query, or {@code
   *     Long.MAX_VALUE} if there are none
   * @param deletes keys that are gone from the table, and have been removed from the blocks
   */
  record Outcome(
      List<Block> blocks, @Nullable Delivery delivery, long backlogFrom, List<RowRun> deletes) {
    static Outcome of(List<Block> blocks) {
      return new Outcome(blocks, null, Long.MAX_VALUE, List.of());
    }

    static Outcome of(Block... blocks) {
      return of(Stream.of(blocks).filter(block -> !block.range().isEmpty()).toList());
    }
  }

  Reconciler(
      FollowedTable table,
      RowIdentity identity,
      BlockLayout layout,
      Undeliverable undeliverable,
      TableWatch watch,
      KeyBook book,
      TailSettings settings) {
    this.table = table;
    this.identity = identity;
    this.layout = layout;
    this.limits = layout.limits();
    this.undeliverable = undeliverable;
    this.watch = watch;
    this.removals = new Removals(table, watch);
    this.retractions = new Retractions(table, identity, book);
    this.unread =
        new UnreadBlocks(
            table,
            undeliverable,
            limits.windowRows(),
            range -> settle(fingerprint(range, table.count(range))));
    this.book = book;
    this.settings = settings;
    this.upsert = settings.isUpsert();
  }

  /**
   * Compares a block with the table once.
   *
   * @param count the current number of rows in the block's range
   * @param everyRow whether to also look for rows that changed in place
   */
  Outcome reconcile(Block stale, long count, boolean everyRow) {
    try {
      return compare(stale, count, everyRow);
    } catch (ScanException e) {
      if (!table.scan().relation().isDerived()) {
        throw e;
      }
      // A full refresh may have refilled the view between the read and the diagnosis, so compare
      // once more.
      return compare(stale, table.count(stale.range()), true);
    }
  }

  private Outcome compare(Block stale, long count, boolean everyRow) {
    if (stale.isUnread()) {
      return Outcome.of(unread.learn(stale, count));
    }
    Block block = stale.counted(count);
    block = block.hasRows() ? block : block.covering(identity.columns().size());
    block = everyRow ? block.in(State.VERIFIED) : block;
    if (count == 0 && !block.hasRows()) {
      return Outcome.of(Block.empty(block.range()));
    }
    if (!(block.rows() instanceof RowList known)) {
      return compareSketch(block.in(State.VERIFIED), (RowSketch) block.rows());
    }
    TimeRange range = block.range();
    if (range.to() == Long.MAX_VALUE || (count > limits.windowRows() && range.width() > 1)) {
      return takeWindow(block.in(stale.state()));
    }
    if (count > limits.listRows() && block.hasRows()) {
      RowSketch sketch = known.toSketch(RowSketch.FULL_WIDTH);
      return compareSketch(block.holding(sketch).in(State.VERIFIED), sketch);
    }
    if (everyRow || known.size() <= limits.smallRows()) {
      return compareList(block.in(State.VERIFIED), known, Selection.of(range));
    }
    ChangedTimes changed = table.compareTimes(range, known);
    return changed.isEmpty()
        ? Outcome.of(settle(block))
        : compareList(block, known, Selection.of(changed));
  }

  /**
   * Splits off as many rows as one query should read. Rows with the same timestamp stay together.
   */
  private Outcome takeWindow(Block block) {
    TimeRange range = block.range();
    boolean backlog = block.count() > limits.windowRows();
    OptionalLong edge =
        table.timeAt(range, backlog ? limits.windowRows() : Math.max(0, block.count() - 1));
    if (edge.isEmpty() && !block.hasRows()) {
      return Outcome.of(Block.empty(range));
    }
    long time = edge.orElseGet(block.rows()::last);
    if (!backlog) {
      long end = 1 + (block.hasRows() ? Math.max(time, block.rows().last()) : time);
      return Outcome.of(block.part(range.endingAt(end)), Block.empty(range.startingAt(end)));
    }
    boolean oneTimestamp = table.count(range.endingAt(time)) == 0;
    long end = oneTimestamp ? time + 1 : time;
    Outcome parts =
        Outcome.of(
            block.part(range.endingAt(time)),
            block.part(new TimeRange(time, end)),
            block.part(range.startingAt(end)));
    return new Outcome(parts.blocks(), null, end, List.of());
  }

  private Outcome compareList(Block block, RowList known, Selection selection) {
    RowList expected = selection.among(known);
    if (expected.isEmpty()) {
      return deliver(block, Reading.query(table, selection), RowPicker.ALL);
    }
    Reading reading =
        read(
            block,
            selection,
            new RowLog(RowList.EMPTY, expected.size(), Integer.MAX_VALUE),
            print -> {});
    RowList now = (RowList) reading.rows();
    Difference difference = Difference.between(expected, now);
    RowList gone = upsert ? difference.vanishedRows(identity.keyBits()) : difference.removed();
    if (!gone.isEmpty() && removals.awaitRefresh(gone)) {
      return later(block);
    }
    if (!gone.isEmpty() && retractions.arePossible() && !wereDropped(block, gone, true)) {
      reading.discard();
      return retract(block, known, gone.head(Retractions.MAX_ROWS));
    }
    RowList skipped = leftOut(block, difference);
    RowList wanted = difference.added().minus(skipped);
    Block done = block.holding(known.minus(difference.removed()).plus(skipped));
    if (wanted.isEmpty()) {
      return unchanged(done, reading);
    }
    RowPicker.Named picker = RowPicker.of(wanted);
    if (lacksColumns(block)) {
      IntStream.range(0, now.length()).forEach(i -> picker.preview(now.print(i)));
    }
    return deliver(done, reading.again(), picker);
  }

  /** Deletes the missing keys. The block's other changes are left for its next comparison. */
  private Outcome retract(Block block, RowList known, RowList gone) {
    Block rest = block.holding(known.minus(gone)).counted(Block.UNCOUNTED).in(State.SUSPECT);
    return new Outcome(List.of(rest), null, Long.MAX_VALUE, retractions.of(gone));
  }

  /** Leaves a block unchanged, and marks it for the audit to compare again. */
  private static Outcome later(Block block) {
    return Outcome.of(block.counted(block.rows().size()).in(State.SUSPECT));
  }

  private Outcome compareSketch(Block block, RowSketch known) {
    TimeRange range = block.range();
    RowPicker prefix = RowPicker.after(known);
    Reading reading = read(block, Selection.of(range), sketchLog(known), prefix::pick);
    RowSketch now = (RowSketch) reading.rows();
    if (now.size() < known.size() && removals.awaitRefresh(known)) {
      return later(block);
    }
    Optional<Difference> difference = now.since(known);
    if (difference.isPresent()) {
      RowList wanted = difference.get().added().minus(leftOut(block, difference.get()));
      Block done = block.holding(now.size() == wanted.size() ? RowList.EMPTY : now.minus(wanted));
      if (wanted.isEmpty()) {
        return unchanged(done, reading);
      }
      RowPicker.Named picker = RowPicker.of(wanted);
      if (lacksColumns(block)) {
        read(block, Selection.of(range), sketchLog(known), picker::preview).discard();
      }
      return deliver(done, reading.again(), picker);
    }
    if (prefix.foundAll()) {
      return deliver(block, reading.again(), RowPicker.after(known));
    }
    reading.discard();
    if (now.first() < known.first() || now.last() > known.last()) {
      // Rows before the first or after the last known row are all new, so they need no
      // comparison.
      TimeRange span = Removals.span(known);
      return Outcome.of(
          Block.pending(range.endingAt(span.from())),
          block.part(span),
          Block.pending(range.startingAt(span.to())));
    }
    return readsAgain(block, known.size(), now.size())
        ? Outcome.of(Block.pending(range))
        : Outcome.of(settle(block.holding(now.size() == 0 ? RowList.EMPTY : now)));
  }

  private static RowLog sketchLog(RowSketch like) {
    return new RowLog(RowSketch.empty(like.width()), like.size(), 0);
  }

  /**
   * Decides whether to deliver a whole block again, when its difference is too large to decode from
   * the sketch.
   */
  private boolean readsAgain(Block block, long before, long now) {
    if (wereDropped(block, RowList.EMPTY, false)) {
      return true;
    }
    if (upsert && now < before) {
      undeliverable.vanished(block.range(), before - now);
    }
    return upsert || undeliverable.tooMany(Removals.span(block.rows()), before, now);
  }

  /**
   * Handles the rows that are missing from the table, and returns the added rows that must not be
   * delivered.
   */
  private RowList leftOut(Block block, Difference difference) {
    RowList removed = difference.removed();
    long missing = upsert ? difference.vanished(identity.keyBits()) : removed.size();
    if (missing == 0 || wereDropped(block, removed, false)) {
      return RowList.EMPTY;
    }
    TimeRange where = Removals.span(block.rows() instanceof RowList ? removed : block.rows());
    if (upsert) {
      undeliverable.vanished(where, missing);
      return RowList.EMPTY;
    }
    if (undeliverable.changed(where, missing)) {
      return RowList.EMPTY;
    }
    // An UPDATE can change a key too. In that case any added row with the same timestamp may
    // be a new version.
    long keyBits = identity.keyBits();
    return difference.replacements(difference.vanished(keyBits) == 0 ? keyBits : 0);
  }

  private boolean wereDropped(Block block, RowList missing, boolean canRetract) {
    undeliverable.checkServer(watch);
    return removals.wereDropped(block, missing, canRetract);
  }

  /**
   * Finishes a block that has nothing to deliver. Fingerprints that predate an added column are
   * recomputed.
   */
  private Outcome unchanged(Block block, Reading reading) {
    reading.discard();
    if (lacksColumns(block) && block.state() == State.VERIFIED) {
      Block renewed = fingerprint(block.range(), block.count());
      return Outcome.of(settle(renewed.rows().size() == block.rows().size() ? renewed : block));
    }
    return Outcome.of(settle(block));
  }

  private boolean lacksColumns(Block block) {
    return block.hasRows() && block.columns() < identity.columns().size();
  }

  private Outcome deliver(Block block, Delivery.Batches batches, RowPicker picker) {
    long expected = table.scan().isFiltered() ? 0 : block.count() - block.rows().size();
    Delivery delivery =
        new Delivery(
            block,
            batches,
            fingerprinter(block),
            picker,
            new RowLog(block.rows(), expected, limits.listRows()),
            block.range().width() == 1);
    return new Outcome(
        List.of(block.counted(Block.UNCOUNTED)), delivery, Long.MAX_VALUE, List.of());
  }

  /**
   * Finishes a block whose counted rows are all done: cuts it to size and sets the count of each
   * part.
   */
  List<Block> settle(Block done) {
    checkKeyIsUnique(done);
    // Fingerprints that predate an added column are recomputed by the audit.
    Block block = lacksColumns(done) ? done.in(State.SUSPECT) : done;
    List<Block> parts = new ArrayList<>(layout.cut(block));
    if (!table.scan().isFiltered()) {
      parts.replaceAll(part -> part.counted(part.rows().size()));
    } else if (parts.size() == 1) {
      parts.set(0, block);
    } else {
      List<Block> counted =
          parts.stream().map(part -> part.counted(table.count(part.range()))).toList();
      // These counts were taken after the read, so they are valid only if no row has arrived
      // since.
      if (counted.stream().mapToLong(Block::count).sum() == block.count()) {
        return counted;
      }
    }
    return parts;
  }

  /**
   * Verifies a key that the user declared. Only dedup keys and a view's groups are known to be
   * unique.
   */
  private void checkKeyIsUnique(Block block) {
    Relation relation = table.scan().relation();
    if (upsert
        && block.rows().size() > 1
        && settings.lateRows() == TailSettings.LateRows.FAIL
        && relation.dedupKeys().isEmpty()
        && !relation.isMaterializedView()) {
      OptionalLong repeated = table.findRepeatedKey(block.range(), settings.key());
      if (repeated.isPresent()) {
        throw undeliverable.repeatedKey(repeated.getAsLong());
      }
    }
  }

  /** Returns the block to use after its range was found to hold the given number of rows. */
  Block recount(Block block, long count) {
    return block.isUnread() && block.isCounted()
        ? unread.recount(block, count)
        : block.counted(Block.UNCOUNTED);
  }

  /** Reads a range without delivering it, and returns a block in which all its rows are done. */
  private Block fingerprint(TimeRange range, long count) {
    Block block = Block.pending(range).counted(count).covering(identity.columns().size());
    RowLog log = new RowLog(RowList.EMPTY, 0, limits.listRows());
    Reading reading = read(block, Selection.of(range), log, print -> {});
    reading.discard();
    return block.holding(reading.rows());
  }

  private Reading read(Block block, Selection selection, RowLog log, LongConsumer witness) {
    return new Reading(table, selection, fingerprinter(block), log, witness);
  }

  private Fingerprinter fingerprinter(Block block) {
    return new Fingerprinter(table.scan(), identity, block.columns(), book);
  }
}
