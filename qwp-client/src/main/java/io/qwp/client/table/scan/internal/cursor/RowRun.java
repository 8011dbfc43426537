package io.qwp.client.table.scan.internal.cursor;

import io.qwp.client.codec.ResultBatch;

/** The rows of a batch from {@code from}, inclusive, to {@code to}, exclusive. */
public record RowRun(ResultBatch batch, int from, int to) {

  public int size() {
    return to - from;
  }

  /** Returns whether this is the last run of its batch. */
  public boolean endsBatch() {
    return to == batch.rowCount();
  }
}
