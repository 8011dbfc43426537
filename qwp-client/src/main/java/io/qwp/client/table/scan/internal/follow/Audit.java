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
 * Chooses the blocks to read again when rows may have changed in place. The server does not say
 * where, so that means all of them: the newest first and most often, within a share of the time.
 */
final class Audit {
  private static final long BURST_NANOS = Duration.ofSeconds(1).toNanos();

  private final Budget lists = new Budget(0.05);
  private final Budget sketches = new Budget(0.03);

  /** A late row in an unread block cannot be delivered, so those are the most urgent. */
  private final Budget unread = new Budget(0.25);

  /** The turn at which each block, by its start, was last chosen. */
  private final Map<Long, Long> lastTurns = new HashMap<>();

  private long turn;

  /** Time to spend on queries, which accrues as a share of the time that passes. */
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

  /** The block that is most overdue, among those that there is time for. */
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

  /** Takes note that a block was read, and how long that took. */
  void charge(Block block, long nanos) {
    lastTurns.put(block.range().from(), ++turn);
    budgetOf(block).nanos -= nanos;
  }

  private Budget budgetOf(Block block) {
    return block.isUnread() ? unread : block.rows() instanceof RowList ? lists : sketches;
  }
}
