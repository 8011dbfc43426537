package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.table.scan.internal.digest.RowList;
import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.position.Ledger;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Chooses which blocks to read again when rows may have changed in place. The server does not
 * report where such a change happened, so every block must be checked. Newer blocks are checked
 * first and more often, and the checks are limited to a fraction of the elapsed time.
 */
final class Audit {
  private static final long BURST_NANOS = Duration.ofSeconds(1).toNanos();

  private final Budget lists = new Budget(0.05);
  private final Budget sketches = new Budget(0.03);

  /**
   * Unread blocks get the largest budget, because a late row in one of them cannot be delivered.
   */
  private final Budget unread = new Budget(0.25);

  /** The turn in which each block was last audited, by the block's start time. */
  private final Map<Long, Long> lastTurns = new HashMap<>();

  private long turn;

  /** A token bucket of query time, which refills at a fraction of the elapsed time. */
  private static final class Budget {
    private final double share;
    private long nanos = BURST_NANOS;
    private long updatedNanos = System.nanoTime();

    Budget(double share) {
      this.share = share;
    }

    boolean hasTime() {
      long now = System.nanoTime();
      nanos = Math.min(BURST_NANOS, nanos + (long) ((double) (now - updatedNanos) * share));
      updatedNanos = now;
      return nanos > 0;
    }
  }

  /** Returns the most overdue block among those whose budget has time left. */
  Optional<Block> next(Ledger ledger) {
    List<Budget> open = List.of(lists, sketches, unread).stream().filter(Budget::hasTime).toList();
    List<Block> blocks = ledger.blocks();
    Block chosen = null;
    double mostOverdue = 0;
    int rank = 0;
    for (int i = blocks.size() - 1; i >= 0; i--) {
      Block block = blocks.get(i);
      rank += block.weight() > 0 ? 1 : 0;
      if (block.state() != Block.State.VERIFIED
          && block.isCounted()
          && open.contains(budgetOf(block))) {
        long waited = turn + 1 - lastTurns.getOrDefault(block.range().from(), 0L);
        double overdue = (double) waited / Math.max(1, rank);
        if (overdue > mostOverdue) {
          mostOverdue = overdue;
          chosen = block;
        }
      }
    }
    if (lastTurns.size() > 2 * blocks.size()) {
      lastTurns
          .keySet()
          .retainAll(
              blocks.stream().map(block -> block.range().from()).collect(Collectors.toSet()));
    }
    return Optional.ofNullable(chosen);
  }

  /** Records that a block was audited, and charges the time to its budget. */
  void charge(Block block, long nanos) {
    lastTurns.put(block.range().from(), ++turn);
    budgetOf(block).nanos -= nanos;
  }

  private Budget budgetOf(Block block) {
    return block.isUnread() ? unread : block.rows() instanceof RowList ? lists : sketches;
  }
}
