package io.qwp.server.egress;

import io.netty.buffer.ByteBuf;

/** The progress of one result: its batches, its credit and its cancel flag. */
final class ResultStream implements AutoCloseable {
  private final long requestId;
  private final SqlSession.Rows result;
  private final RowSource source;
  private final BatchEncoder encoder;
  private final boolean metered;
  private long balance;
  private boolean cancelled;
  private boolean exhausted;
  private int rowsPerBatch;
  private long batches;
  private long rows;

  ResultStream(long requestId, long initialCredit, SqlSession.Rows result, BatchEncoder encoder) {
    this.requestId = requestId;
    this.result = result;
    this.source = result.source();
    this.encoder = encoder;
    this.metered = initialCredit > 0;
    this.balance = initialCredit;
    this.rowsPerBatch =
        Math.max(
            1, Math.min(encoder.maxRows(), encoder.maxBytes() / source.rows().fixedBytesPerRow()));
  }

  long requestId() {
    return requestId;
  }

  void cancel() {
    cancelled = true;
  }

  boolean isCancelled() {
    return cancelled;
  }

  void grant(long bytes) {
    balance = balance > Long.MAX_VALUE - bytes ? Long.MAX_VALUE : balance + bytes;
  }

  boolean hasCredit() {
    return !metered || balance > 0;
  }

  /**
   * Reads more rows, and returns whether a batch is ready to send. An empty result still has one
   * batch, for its schema.
   */
  boolean prepareBatch() {
    if (source.rows().count() == 0 && !exhausted) {
      exhausted = !source.fill(rowsPerBatch, encoder.maxBytes());
    }
    return !isFinished();
  }

  /** Returns the next batch, which may overdraw the credit. */
  ByteBuf takeBatch(ResultDictionary dictionary) {
    int staged = source.rows().count();
    ByteBuf batch = encoder.encode(requestId, batches, source.rows(), dictionary);
    int taken = staged - source.rows().count();
    if (taken < staged) {
      // Rows are too wide for a full batch. Remember how many fit, or every batch would be
      // encoded twice.
      rowsPerBatch = taken;
    } else if (batch.readableBytes() < encoder.maxBytes() / 2 && taken == rowsPerBatch) {
      rowsPerBatch = Math.min(encoder.maxRows(), rowsPerBatch + rowsPerBatch / 8 + 1);
    }
    batches++;
    rows += taken;
    balance -= batch.readableBytes();
    return batch;
  }

  boolean isFinished() {
    return exhausted && batches > 0 && source.rows().count() == 0;
  }

  ByteBuf end(ByteBuf out) {
    return Messages.resultEnd(out, requestId, batches - 1, rows);
  }

  @Override
  public void close() {
    result.close();
  }
}
