package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.internal.digest.RowDigest;
import io.qwp.client.table.scan.internal.digest.RowList;
import io.qwp.client.table.scan.internal.digest.RowSketch;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits and merges a ledger's blocks to keep its size bounded. The newest rows keep individual
 * fingerprints. Older blocks become sketches, which are first merged and then folded to a smaller
 * width until they fit the history budget.
 */
public record BlockLayout(Partitions partitions, Limits limits) {

  /** The stored size of a block, excluding its digest. */
  private static final int BLOCK_BYTES = 56;

  /**
   * The time range in which rows keep individual fingerprints.
   *
   * @param from the timestamp at which the newest rows begin
   * @param present the newest timestamp that is not in the future. Later rows have a separate
   *     budget, so that a writer with a wrong clock cannot displace the real newest rows.
   */
  public record Recent(long from, long present) {
    public static final Recent NONE = new Recent(Long.MAX_VALUE, Long.MAX_VALUE);
  }

  /** Cuts a block at partition boundaries and to the target size. The parts are uncounted. */
  public List<Block> cut(Block block) {
    if (!(block.rows() instanceof RowList rows)) {
      return List.of(block.counted(Block.UNCOUNTED));
    }
    List<Block> parts = new ArrayList<>();
    TimeRange rest = block.range();
    while (!rest.isEmpty()) {
      RowList left = rows.between(rest.from(), rest.to());
      long end = left.isEmpty() ? rest.to() : endOfPart(left, rest);
      parts.add(block.part(rest.endingAt(end)));
      rest = rest.startingAt(end);
    }
    return parts;
  }

  /**
   * Cuts a block whose delivery has only reached the given timestamp. Old rows before it are
   * sketched, which keeps a checkpoint small. The time after the last row becomes a separate block,
   * so that it can be delivered in a single pass.
   */
  public List<Block> cutUnfinished(Block block, long reached, Recent recent) {
    TimeRange range = block.range();
    if (!(block.rows() instanceof RowList rows) || rows.isEmpty()) {
      return cut(block);
    }
    long old = Math.min(reached, recent.from());
    List<Block> parts = cut(block.part(range.endingAt(rows.last() + 1)));
    parts.replaceAll(part -> isWorthSketching(part, old) ? sketched(part) : part);
    if (rows.last() + 1 < range.to()) {
      parts.add(Block.pending(range.startingAt(rows.last() + 1)));
    }
    return parts;
  }

  private boolean isWorthSketching(Block block, long oldUntil) {
    return block.range().to() <= oldUntil && block.rows().size() > limits.smallRows();
  }

  private static Block sketched(Block block) {
    return block.holding(block.rows().toSketch(RowSketch.FULL_WIDTH));
  }

  private long endOfPart(RowList rows, TimeRange rest) {
    TimeRange partition = partitions.around(rows.first()).intersect(rest);
    if (partition.from() > rest.from()) {
      return partition.from();
    }
    // A block that late rows have made slightly too large is not cut.
    return rows.between(partition.from(), partition.to()).size() > limits.blockRows() * 3L / 2
        ? Math.max(rows.time(limits.blockRows()), rows.first() + 1)
        : partition.to();
  }

  public Ledger compact(Ledger ledger, Recent recent) {
    long recentFrom = recent.from();
    List<Block> blocks = merge(sketchOld(ledger.blocks(), recent), recentFrom, limits.blockRows());
    for (long rows = 2L * limits.blockRows();
        rows <= limits.mergedRows() && isOverBudget(blocks, recentFrom);
        rows *= 2) {
      blocks = merge(blocks, recentFrom, rows);
    }
    for (int width = RowSketch.FULL_WIDTH / 2;
        width > 0 && isOverBudget(blocks, recentFrom);
        width /= 2) {
      blocks = fold(blocks, recentFrom, width);
    }
    return new Ledger(ledger.identity(), blocks);
  }

  private List<Block> sketchOld(List<Block> blocks, Recent recent) {
    List<Block> next = new ArrayList<>(blocks);
    long futureRows = 0;
    for (int i = next.size() - 1; i >= 0; i--) {
      Block block = next.get(i);
      if (block.rows() instanceof RowList rows && !rows.isEmpty()) {
        boolean old =
            isWorthSketching(block, recent.from())
                || (rows.first() > recent.present() && futureRows >= limits.recentRows());
        futureRows += rows.first() > recent.present() ? rows.size() : 0;
        if (block.isCounted() && (old || rows.size() > limits.listRows())) {
          next.set(i, sketched(block));
        }
      }
    }
    return next;
  }

  private boolean isOverBudget(List<Block> blocks, long recentFrom) {
    long bytes = 0;
    for (Block block : blocks) {
      bytes += BLOCK_BYTES + (isHistory(block, recentFrom) ? block.rows().bytes() : 0);
    }
    return bytes > limits.historyBytes();
  }

  private static boolean isHistory(Block block, long recentFrom) {
    return block.rows() instanceof RowSketch
        || (block.isCounted() && block.range().to() <= recentFrom);
  }

  private static List<Block> fold(List<Block> blocks, long recentFrom, int width) {
    long bytes = RowSketch.empty(width).bytes();
    return blocks.stream()
        .map(
            block ->
                isHistory(block, recentFrom) && block.rows().bytes() > bytes
                    ? block.holding(block.rows().toSketch(width))
                    : block)
        .toList();
  }

  private List<Block> merge(List<Block> blocks, long recentFrom, long sketchRows) {
    List<Block> merged = new ArrayList<>(blocks.size());
    for (Block block : blocks) {
      Block last = block;
      while (!merged.isEmpty()) {
        Block both = join(merged.get(merged.size() - 1), last, recentFrom, sketchRows);
        if (both == null) {
          break;
        }
        merged.remove(merged.size() - 1);
        last = both;
      }
      merged.add(last);
    }
    return merged;
  }

  /** Merges two adjacent blocks, or returns null if they should stay separate. */
  private @Nullable Block join(Block left, Block right, long recentFrom, long sketchRows) {
    if (!left.isCounted() || !right.isCounted() || left.isUnread() || right.isUnread()) {
      return null;
    }
    TimeRange range = left.range().endingAt(right.range().to());
    long count = left.count() + right.count();
    Block model = left.hasRows() ? left : right;
    boolean open = range.to() == Long.MAX_VALUE;
    boolean fits;
    if (!model.hasRows()) {
      fits = count == 0 || (!open && count <= limits.windowRows());
    } else if (!left.hasRows() || !right.hasRows()) {
      fits = !open && count <= limits.blockRows();
    } else if (left.columns() != right.columns()) {
      fits = false;
    } else if (isHistory(left, recentFrom) && isHistory(right, recentFrom)) {
      fits = count <= sketchRows;
    } else {
      // Merging copies both lists, so a large list is merged only with a neighbour of similar
      // size.
      fits =
          left.rows() instanceof RowList
              && right.rows() instanceof RowList
              && count <= limits.blockRows()
              && (count <= limits.blockRows() / 8 || left.count() <= 2 * right.count());
    }
    if (!fits || (model.hasRows() && !partitions.holds(model.rows().first(), range))) {
      return null;
    }
    Block.State state = left.state() == Block.State.SUSPECT ? left.state() : right.state();
    return new Block(range, count, union(left.rows(), right.rows()), model.columns(), state);
  }

  private static RowDigest union(RowDigest left, RowDigest right) {
    return right instanceof RowList list
        ? left.plus(list)
        : left.toSketch(RowSketch.FULL_WIDTH).plus((RowSketch) right);
  }
}
