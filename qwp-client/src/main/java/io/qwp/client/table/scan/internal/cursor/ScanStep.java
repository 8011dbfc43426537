package io.qwp.client.table.scan.internal.cursor;

import io.qwp.client.table.scan.internal.position.Position;
import java.util.List;

/**
 * Rows that must be passed on together, and the position after them. There may be no rows.
 *
 * <p>Steps share batches. Whoever takes the steps owns them, and releases each in turn.
 *
 * @param deletes whether the rows are keys to delete, and their other values mean nothing
 */
public record ScanStep(List<RowRun> runs, Position next, boolean deletes) {

  /** Enough to spread the cost of a step, and few enough not to keep a checkpoint waiting. */
  public static final int USUAL_ROWS = 256;

  public ScanStep(List<RowRun> runs, Position next) {
    this(runs, next, false);
  }

  /** Hands back the memory that no later step needs. The step's rows are invalid afterwards. */
  public void release() {
    for (RowRun run : runs) {
      if (run.endsBatch()) {
        run.batch().release();
      }
    }
  }
}
