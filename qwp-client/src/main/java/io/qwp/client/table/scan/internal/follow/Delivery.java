package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.digest.RowDigest;
import io.qwp.client.table.scan.internal.digest.RowLog;
import io.qwp.client.table.scan.internal.digest.RowPicker;
import io.qwp.client.table.scan.internal.position.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Streams the new rows of one block as they are received, and adds them to the block's digest.
 * Because the digest identifies each row, a checkpoint can fall between any two rows, and none has
 * to be held back.
 */
final class Delivery implements AutoCloseable {
  private final Block block;
  private final Batches batches;
  private final Fingerprinter fingerprinter;
  private final RowPicker picker;
  private final RowLog log;
  private final boolean maySpill;
  private boolean cutShort;

  /** A source of batches: either a running query, or the batches kept from an earlier one. */
  interface Batches extends AutoCloseable {
    @Nullable ResultBatch next();

    @Override
    default void close() {}
  }

  /**
   * The rows of one step.
   *
   * @param time the timestamp of the last row
   * @param done computes the block's digest as it is after these rows
   */
  record Portion(List<RowRun> runs, long time, Supplier<RowDigest> done) {}

  /**
   * Creates a delivery.
   *
   * @param block the block, with the count that it will have once the delivery is complete
   * @param maySpill whether the digest may become a sketch. A sketch cannot be cut at partition
   *     boundaries afterwards.
   */
  Delivery(
      Block block,
      Batches batches,
      Fingerprinter fingerprinter,
      RowPicker picker,
      RowLog log,
      boolean maySpill) {
    this.block = block;
    this.batches = batches;
    this.fingerprinter = fingerprinter;
    this.picker = picker;
    this.log = log;
    this.maySpill = maySpill;
  }

  /** Returns the portions of the next batch, or null after the last batch. */
  @Nullable List<Portion> next() {
    ResultBatch batch = batches.next();
    if (batch == null) {
      return null;
    }
    if (!maySpill && log.wouldSpill(batch.rowCount())) {
      // A very large commit arrived after the rows were counted.
      cutShort = true;
      return null;
    }
    fingerprinter.read(batch);
    long[] times = fingerprinter.times();
    long[] prints = fingerprinter.prints();
    int rows = batch.rowCount();
    List<Portion> portions = new ArrayList<>();
    List<RowRun> runs = new ArrayList<>();
    int room = ScanStep.USUAL_ROWS;
    for (int row = 0; row < rows; ) {
      int from = row;
      int limit = Math.min(rows, from + room);
      while (row < limit && picker.pick(prints[row])) {
        row++;
      }
      if (row > from) {
        runs.add(new RowRun(batch, from, row));
        log.add(times, prints, from, row);
        room -= row - from;
      }
      if (row < limit) {
        row++;
      } else if (room == 0 && row < rows) {
        portions.add(new Portion(runs, times[row - 1], log.snapshot()));
        runs = new ArrayList<>();
        room = ScanStep.USUAL_ROWS;
      }
    }
    if (runs.isEmpty() && portions.isEmpty()) {
      batch.release();
      return portions;
    }
    if (runs.isEmpty() || !runs.get(runs.size() - 1).endsBatch()) {
      // Add an empty run, so that the batch is still released after its last step.
      runs.add(new RowRun(batch, rows, rows));
    }
    portions.add(new Portion(runs, times[rows - 1], log.snapshot()));
    return portions;
  }

  Block block() {
    return block;
  }

  /** Returns the block, including all rows delivered so far. */
  Block result() {
    return block.holding(log.digest());
  }

  /** Returns whether every counted row has been delivered. Valid after the last batch. */
  boolean isComplete() {
    return !cutShort && picker.foundAll();
  }

  @Override
  public void close() {
    batches.close();
  }
}
