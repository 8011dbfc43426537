package io.qwp.client.table.scan.internal.cursor;

import io.qwp.client.codec.ResultBatch;

/** The rows of a batch from {@code from} up to, but without, {@code to}. */
public record RowRun(ResultBatch batch, int from, int to) {

  public int size() {
    return to - from;
  }

  /** Whether no later run is of the same batch. */
  public boolean endsBatch() {
    return to == batch.rowCount();
  }
}
