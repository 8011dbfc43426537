package io.qwp.client.table.scan.internal;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.position.Ledger;
import io.qwp.client.table.scan.internal.position.RowIdentity;
import io.qwp.client.table.scan.internal.position.TableWatch;
import io.qwp.client.table.scan.internal.position.TailPosition;
import io.qwp.client.table.scan.internal.query.AppliedWrites;
import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.client.table.scan.internal.query.RowCounter;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.schema.internal.TableUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Plans the start of a continuous read. */
public final class TailPlanner {
  private final QwpQueryClient client;
  private final Scan scan;
  private final TailSettings settings;
  private final RowCounter counter;
  private final RowIdentity identity;

  /**
   * The initial splits of a continuous read.
   *
   * @param history the ranges of stored rows to read in parallel, in time order
   * @param tail the split that follows the table. It may start once it has {@linkplain
   *     TailPosition#adopt adopted} every history range.
   */
  public record Plan(List<Part> history, TailPosition tail) {}

  /** One range of the history, with an estimate of its row count. */
  public record Part(TailPosition start, long rows) {}

  public TailPlanner(QwpQueryClient client, Scan scan, TailSettings settings) {
    this.client = client;
    this.scan = scan;
    this.settings = settings;
    this.counter = new RowCounter(client, scan.relation());
    this.identity = RowIdentity.of(scan, settings);
  }

  /**
   * Plans a read of all rows from the start of the scan's range.
   *
   * <p>The tail reads the newest rows itself, because it needs their individual fingerprints. In an
   * upsert read the tail reads everything, because a correction from one reader could otherwise
   * overtake the original row from another.
   *
   * @param readers the number of readers that run in parallel
   * @param splits the number of history ranges to aim for, or 0 to derive it from the readers and
   *     the row count
   */
  public Plan fromStart(int readers, int splits) {
    TimeRange all = watched();
    boolean available = awaitApplied();
    TableWatch.Marks marks = marks();
    TimeRange history = all.endingAt(all.from());
    if (available && readers > 1 && !settings.isUpsert()) {
      long lateness = scan.followedTime().toUnits(settings.lateness());
      TimeRange present = present(all).intersect(scan.range());
      long settled = present.isEmpty() ? all.from() : present.to() - 1 - lateness;
      history = all.endingAt(Math.max(all.from(), Math.min(settled, startOfRecent(present))));
    }
    List<CountedRange> ranges =
        new SplitPlanner(client, scan, readers, splits).cut(counter.measure(history));
    List<Part> parts = new ArrayList<>();
    List<Block> blocks = new ArrayList<>();
    long from = all.from();
    for (CountedRange range : ranges) {
      Block block = Block.pending(new TimeRange(from, range.range().to()));
      parts.add(new Part(position(from, marks, List.of(block)), range.rows()));
      blocks.add(block);
      from = range.range().to();
    }
    blocks.add(Block.pending(all.startingAt(from)));
    return new Plan(parts, position(parts.isEmpty() ? Long.MIN_VALUE : from, marks, blocks));
  }

  /**
   * Plans a read of only the rows that are committed from now on. The tail fingerprints the newest
   * stored rows in its first round, and the older ones in the background.
   */
  public Plan fromLatest() {
    AppliedWrites.await(client, scan.relation());
    TableWatch.Marks marks = marks();
    TimeRange all = watched();
    TimeRange present = present(all);
    TimeRange old = all.endingAt(startOfRecent(present));
    TimeRange rest = all.startingAt(present.to());
    CountedRange future = counter.measure(rest);
    List<Block> blocks = new ArrayList<>();
    blocks.add(Block.unread(old, counter.count(old)));
    blocks.add(Block.unread(present.startingAt(old.to()), Block.UNCOUNTED));
    if (future.rows() > 0) {
      blocks.add(Block.pending(rest.endingAt(future.range().from())));
      blocks.add(Block.unread(future.range(), Block.UNCOUNTED));
      rest = rest.startingAt(future.range().to());
    }
    blocks.add(Block.pending(rest));
    blocks.removeIf(block -> block.range().isEmpty());
    return new Plan(List.of(), position(Long.MIN_VALUE, marks, blocks));
  }

  private TimeRange watched() {
    return TimeRange.ALL.startingAt(scan.range().isEmpty() ? Long.MIN_VALUE : scan.range().from());
  }

  /** Cuts the range off after its newest row that is not dated in the future. */
  private TimeRange present(TimeRange range) {
    OptionalLong newest = counter.newestPresent(settings.clockSkew());
    return range.endingAt(
        newest.isEmpty() ? range.from() : Math.max(range.from(), newest.getAsLong() + 1));
  }

  private long startOfRecent(TimeRange range) {
    return counter.startOfNewest(range, settings.recentRows());
  }

  private TableWatch.Marks marks() {
    TableWatch watch = new TableWatch(client, scan.relation(), TableWatch.Marks.NONE);
    watch.advance(watch.walStatus());
    return watch.marks();
  }

  private TailPosition position(long watermark, TableWatch.Marks marks, List<Block> blocks) {
    return TailPosition.of(watermark, marks, new Ledger(identity, blocks));
  }

  /**
   * Waits for acknowledged writes, and returns false if the table is suspended. No history is
   * planned in that case: the tail reads the rows that are there and waits for the rest.
   */
  private boolean awaitApplied() {
    try {
      AppliedWrites.await(client, scan.relation());
      return true;
    } catch (TableUnavailableException e) {
      return false;
    }
  }
}
