package io.qwp.client.sender.internal;

import io.qwp.client.codec.TableBuffer;

/** Decides when a sender's rows are committed. The methods match those of {@link SenderBackend}. */
interface CommitMode {
  default void admitRow(TableBuffer table, long sentRows, long batchBytes) {}

  void autoFlush();

  long commit();

  /** Commits early, if the mode allows that, and returns whether nothing is left uncommitted. */
  boolean tryCommitEarly();

  void rollback();

  void reset();

  default void finish() {
    commit();
  }
}
