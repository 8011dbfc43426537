package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.position.Ledger;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds the blocks whose range holds another number of rows than they say. It counts long runs of
 * blocks at once, and halves those that differ.
 *
 * <p>It counts the newest first. A commit that lands between two counts then shows in the older
 * block if it shows in the newer, so that its rows are still delivered in time order.
 */
final class ChangeFinder {
  private final FollowedTable table;
  private final List<Block> blocks;
  private final List<Change> changes = new ArrayList<>();

  /** A block, and the rows that its range holds now. */
  record Change(Block block, long count) {}

  private ChangeFinder(FollowedTable table, List<Block> blocks) {
    this.table = table;
    this.blocks = blocks;
  }

  /**
   * Returns the changes.
   *
   * @param recentFrom changes are likely from here on, so those blocks are counted apart
   */
  static List<Change> find(FollowedTable table, Ledger ledger, long recentFrom) {
    List<Block> blocks = ledger.blocks();
    ChangeFinder finder = new ChangeFinder(table, blocks);
    int end = blocks.size();
    // A TTL drops the oldest partitions with no transaction of its own, and in a sum their rows
    // could cancel late ones. So the blocks before the table's first row are left out of the sums.
    long firstRow = table.timeAt(ledger.range(), 0).orElse(Long.MAX_VALUE);
    int first = finder.skip(0, end, block -> block.range().to() <= firstRow);
    int whole = first < end && !blocks.get(first).hasRows() ? first + 1 : first;
    int head = Math.max(whole, end - 1);
    int recent = finder.skip(whole, head, block -> block.range().from() < recentFrom);
    finder.search(head, end);
    finder.search(recent, head);
    finder.search(whole, recent);
    // Only a block without fingerprints can span partitions, and so expire in part.
    finder.search(first, whole);
    blocks.subList(0, first).forEach(block -> finder.compare(block, 0));
    return finder.changes;
  }

  private int skip(int from, int to, Predicate<Block> condition) {
    int index = from;
    while (index < to && condition.test(blocks.get(index))) {
      index++;
    }
    return index;
  }

  private void compare(Block block, long count) {
    if (count != block.count()) {
      changes.add(new Change(block, count));
    }
  }

  private void search(int from, int to) {
    List<Block> run = blocks.subList(from, to);
    if (run.size() == 1) {
      compare(run.get(0), table.count(run.get(0).range()));
    } else if (!run.isEmpty() && differs(run)) {
      int middle = (from + to) >>> 1;
      search(middle, to);
      search(from, middle);
    }
  }

  private boolean differs(List<Block> run) {
    TimeRange range = run.get(0).range().endingAt(run.get(run.size() - 1).range().to());
    return !run.stream().allMatch(Block::isCounted)
        || table.count(range) != run.stream().mapToLong(Block::count).sum();
  }
}
