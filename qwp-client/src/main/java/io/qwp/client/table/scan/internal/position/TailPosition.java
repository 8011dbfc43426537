package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The position of a continuous read: its watermark and its ledger. Both the tail and each range of
 * the history have one.
 *
 * <p>A position is created every few hundred rows, but very few end up in a checkpoint, so the
 * ledger is computed lazily.
 */
public final class TailPosition implements Position {
  private final long watermark;
  private final TimeRange range;
  private final TableWatch.Marks marks;
  private final @Nullable List<KeyBook.Entry> keys;
  private final Supplier<Ledger> source;
  private volatile @Nullable Ledger ledger;

  public TailPosition(
      long watermark,
      TimeRange range,
      TableWatch.Marks marks,
      @Nullable List<KeyBook.Entry> keys,
      Supplier<Ledger> source) {
    this.keys = keys;
    this.watermark = watermark;
    this.range = range;
    this.marks = marks;
    this.source = source;
  }

  public static TailPosition of(long watermark, TableWatch.Marks marks, Ledger ledger) {
    return new TailPosition(watermark, ledger.range(), marks, null, () -> ledger);
  }

  public TailPosition withKeys(@Nullable List<KeyBook.Entry> entries) {
    return new TailPosition(watermark, range, marks, entries, source);
  }

  /** Returns the entries of the {@link KeyBook}. */
  public @Nullable List<KeyBook.Entry> keys() {
    return keys;
  }

  @Override
  public long time() {
    return watermark;
  }

  @Override
  public boolean isEndless() {
    return range.to() == Long.MAX_VALUE;
  }

  /** Returns this position with the final ledger of a history range merged into it. */
  public TailPosition adopt(TailPosition history, Scan scan, TailSettings settings) {
    List<Block> blocks = history.ledger().fittedTo(scan, settings).blocks();
    Ledger both = ledger().fittedTo(scan, settings).with(blocks);
    BlockLayout layout = new BlockLayout(Partitions.of(scan), Limits.of(settings));
    return of(watermark, marks, layout.compact(both, BlockLayout.Recent.NONE));
  }

  /** Estimates the size of this position in a checkpoint. */
  public long storedBytes() {
    return ledger().blocks().stream().mapToLong(block -> block.rows().bytes()).sum();
  }

  public TableWatch.Marks marks() {
    return marks;
  }

  public Ledger ledger() {
    Ledger known = ledger;
    if (known == null) {
      known = source.get();
      ledger = known;
    }
    return known;
  }

  /** A cheap alternative to {@link #equals}, which compares the ledgers by reference. */
  @SuppressWarnings("ReferenceEquality")
  public boolean isSameAs(TailPosition other) {
    return watermark == other.watermark && marks.equals(other.marks) && ledger() == other.ledger();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof TailPosition position
        && watermark == position.watermark
        && marks.equals(position.marks)
        && Objects.equals(keys, position.keys)
        && ledger().equals(position.ledger());
  }

  @Override
  public int hashCode() {
    return Objects.hash(watermark, range, marks);
  }

  @Override
  public String toString() {
    return (isEndless() ? "tail" : "history " + range) + " at " + watermark;
  }
}
