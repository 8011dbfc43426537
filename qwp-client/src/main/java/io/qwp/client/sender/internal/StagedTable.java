package io.qwp.client.sender.internal;

import io.qwp.client.codec.TableBuffer;

/** A table's buffer, with what the sender remembers of it from batch to batch. */
final class StagedTable {
  final TableBuffer buffer;

  /** The buffer's size as far as it is counted in the batch. */
  long countedBytes;

  /** The largest that it has been, which is about the memory that it keeps. */
  long peakBytes;

  /** Rows that have been published in the open transaction. */
  long sentRows;

  StagedTable(TableBuffer buffer) {
    this.buffer = buffer;
  }
}
