package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * An immutable record of all rows that a continuous read has dealt with.
 *
 * @param blocks contiguous blocks in time order. In a tail's ledger the last block has no end.
 */
public record Ledger(RowIdentity identity, List<Block> blocks) {

  public Ledger {
    blocks = List.copyOf(blocks);
  }

  public TimeRange range() {
    return new TimeRange(blocks.get(0).range().from(), blocks.get(blocks.size() - 1).range().to());
  }

  /** Replaces the blocks that cover the same time range as the given ones. */
  public Ledger with(List<Block> others) {
    List<Block> next = new ArrayList<>(blocks.size() + others.size());
    next.addAll(blocks.subList(0, indexAt(others.get(0).range().from())));
    next.addAll(others);
    next.addAll(blocks.subList(indexAt(others.get(others.size() - 1).range().to()), blocks.size()));
    return new Ledger(identity, next);
  }

  public Ledger map(UnaryOperator<Block> change) {
    return new Ledger(identity, blocks.stream().map(change).toList());
  }

  /** Returns the first block, from the given time on, that must be compared with the table. */
  public Optional<Block> firstUncounted(long time) {
    return blocks.subList(indexAt(time), blocks.size()).stream()
        .filter(block -> !block.isCounted())
        .findFirst();
  }

  /** Returns the index of the first block that starts at or after the given time. */
  private int indexAt(long time) {
    int low = 0;
    int high = blocks.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (blocks.get(middle).range().from() < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns the start of the blocks that hold the newest {@code rows} rows up to a timestamp. */
  public long startOfNewest(long rows, long upTo) {
    long left = rows;
    for (int i = indexAt(upTo + 1) - 1; i >= 0; i--) {
      left -= blocks.get(i).weight();
      if (left <= 0) {
        return blocks.get(i).range().from();
      }
    }
    return Long.MIN_VALUE;
  }

  /**
   * Adapts the ledger to a read that may have been restored with other columns or another filter.
   */
  public Ledger fittedTo(Scan scan, TailSettings settings) {
    RowIdentity wanted = RowIdentity.of(scan, settings);
    if (!identity.isPartOf(wanted)) {
      return new Ledger(wanted, map(Ledger::withoutFingerprints).blocks);
    }
    RowIdentity widened = identity.widenedTo(wanted);
    int columns = widened.columns().size();
    UnaryOperator<Block> widen =
        block -> {
          if (!block.hasRows() || block.columns() == columns) {
            return block;
          }
          // An upsert read treats an old row that has a value in the added column as a correction.
          return block
              .covering(settings.isUpsert() ? columns : block.columns())
              .in(Block.State.SUSPECT);
        };
    return new Ledger(widened, map(widen).blocks);
  }

  private static Block withoutFingerprints(Block block) {
    return block.isUnread() || block.weight() <= 0
        ? block
        : Block.unread(block.range(), block.weight());
  }
}
