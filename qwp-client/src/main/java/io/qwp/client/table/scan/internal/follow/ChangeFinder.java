package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.position.Ledger;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds the blocks whose row count in the table differs from the count in the ledger. It counts
 * many adjacent blocks with one query, and bisects where the total differs.
 *
 * <p>The newest blocks are counted first. If a commit lands between two counts and shows in a newer
 * block, it then also shows in the older one, so its rows are still delivered in time order.
 */
final class ChangeFinder {
  private final FollowedTable table;
  private final List<Block> blocks;
  private final List<Change> changes = new ArrayList<>();

  /** A block whose count has changed, and its current row count. */
  record Change(Block block, long count) {}

  private ChangeFinder(FollowedTable table, List<Block> blocks) {
    this.table = table;
    this.blocks = blocks;
  }

  /**
   * Returns the changed blocks.
   *
   * @param recentFrom the start of the newest blocks, which are counted separately because they
   *     change most often
   */
  static List<Change> find(FollowedTable table, Ledger ledger, long recentFrom) {
    List<Block> blocks = ledger.blocks();
    ChangeFinder finder = new ChangeFinder(table, blocks);
    int end = blocks.size();
    // A TTL drops the oldest partitions without a transaction, and in a total the dropped rows
    // could cancel out late ones. So the blocks before the table's first row are excluded from
    // the totals.
    long firstRow = table.timeAt(ledger.range(), 0).orElse(Long.MAX_VALUE);
    int first = finder.skip(0, end, block -> block.range().to() <= firstRow);
    int whole = first < end && !blocks.get(first).hasRows() ? first + 1 : first;
    int head = Math.max(whole, end - 1);
    int recent = finder.skip(whole, head, block -> block.range().from() < recentFrom);
    finder.search(head, end);
    finder.search(recent, head);
    finder.search(whole, recent);
    // Only a block without fingerprints can span several partitions, and so be partly expired.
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
