package io.qwp.client.table.scan.internal.cursor;

import io.qwp.client.table.scan.internal.position.Position;
import java.util.List;

/**
 * A group of rows, possibly empty, that must be emitted between two checkpoints, and the position
 * after it.
 *
 * <p>Consecutive steps can share a batch. The receiver owns the steps and must release them in
 * order.
 *
 * @param deletes whether the rows are keys to delete, in which case their other values are
 *     meaningless
 */
public record ScanStep(List<RowRun> runs, Position next, boolean deletes) {

  /**
   * The target size of a step: large enough to amortize its overhead, and small enough not to delay
   * a checkpoint.
   */
  public static final int USUAL_ROWS = 256;

  public ScanStep(List<RowRun> runs, Position next) {
    this(runs, next, false);
  }

  /** Releases the batches that no later step needs. The step's rows are invalid afterwards. */
  public void release() {
    for (RowRun run : runs) {
      if (run.endsBatch()) {
        run.batch().release();
      }
    }
  }
}
