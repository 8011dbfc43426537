package io.qwp.client.table.scan;

import java.util.List;

/**
 * Rows that must be passed on together, and the position after them. There may be no rows.
 *
 * <p>Steps share batches. Whoever takes the steps owns them, and releases each in turn.
 */
public record ScanStep(List<RowRun> runs, Position next) {

  /** Enough to spread the cost of a step, and few enough not to keep a checkpoint waiting. */
  static final int USUAL_ROWS = 256;

  /** Hands back the memory that no later step needs. The step's rows are invalid afterwards. */
  public void release() {
    for (RowRun run : runs) {
      if (run.endsBatch()) {
        run.batch().release();
      }
    }
  }
}
