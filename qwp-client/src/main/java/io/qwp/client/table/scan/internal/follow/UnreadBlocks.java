package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * Fingerprints rows that must not be delivered but have never been read, such as those stored
 * before a start at the latest row. Until a range has been fingerprinted, only its count can show
 * that a late row has arrived.
 *
 * @param windowRows about how many rows to fingerprint at a time
 * @param fingerprint reads a range, and returns blocks in which all its rows are done
 */
record UnreadBlocks(
    FollowedTable table,
    Undeliverable undeliverable,
    int windowRows,
    Function<TimeRange, List<Block>> fingerprint) {

  /** Returns the block to use after an unread range was found to hold the given number of rows. */
  Block recount(Block unread, long count) {
    boolean grew = unread.isCounted() && count > unread.count();
    return grew && undeliverable.amongUnread(unread.range(), count - unread.count())
        ? Block.pending(unread.range())
        : Block.unread(unread.range(), count);
  }

  /** Fingerprints the newest rows of an unread block without delivering them. */
  List<Block> learn(Block unread, long count) {
    Block block = recount(unread, count);
    if (!block.isUnread()) {
      return List.of(block);
    }
    TimeRange range = block.range();
    TimeRange window = lastWindow(range, count);
    TimeRange before = range.endingAt(window.from());
    TimeRange after = range.startingAt(window.to());
    long countBefore = table.count(before);
    List<Block> learned = fingerprint.apply(window);
    if (unread.isCounted()) {
      long recounted = table.count(range);
      if (recounted != count) {
        return List.of(recount(block, recounted));
      }
    }
    List<Block> blocks = new ArrayList<>();
    blocks.add(Block.unread(before, unread.isCounted() ? countBefore : Block.UNCOUNTED));
    blocks.addAll(learned);
    blocks.add(Block.empty(after));
    blocks.removeIf(part -> part.range().isEmpty());
    return blocks;
  }

  private TimeRange lastWindow(TimeRange range, long count) {
    OptionalLong edge =
        count > windowRows ? table.timeAt(range, count - windowRows - 1) : OptionalLong.empty();
    if (edge.isEmpty()) {
      return range;
    }
    TimeRange after = range.startingAt(edge.getAsLong() + 1);
    return table.count(after) > 0 ? after : TimeRange.closed(edge.getAsLong(), edge.getAsLong());
  }
}
