package io.qwp.client.sender.internal;

import io.qwp.client.codec.Frame;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code transaction=on}: a flush or a close commits. A transaction that outgrows the replay buffer
 * or the server's row cap is committed in parts rather than refused.
 */
final class LenientTransaction implements CommitMode {
  private static final Logger LOG = LoggerFactory.getLogger(LenientTransaction.class);

  private final BatchPublisher publisher;
  private boolean partlyCommitted;

  LenientTransaction(BatchPublisher publisher) {
    this.publisher = publisher;
  }

  @Override
  public void autoFlush() {
    publishStaged(true);
  }

  @Override
  public long commit() {
    long sequence = commitAll();
    partlyCommitted = false;
    return sequence;
  }

  @Override
  public boolean tryCommitEarly() {
    if (commitAll() >= 0) {
      notePart("the symbols that one connection can hold");
    }
    return true;
  }

  @Override
  public void rollback() {
    if (partlyCommitted
        || publisher.rows().mostSentRowsOfOneTable() >= publisher.limits().maxUncommittedRows()) {
      LOG.warn("The parts of this transaction that were already committed stay in the database");
    }
    partlyCommitted = false;
    publisher.rollback();
  }

  @Override
  public void reset() {
    if (publisher.limits().rollback() || !publisher.isOpen()) {
      rollback();
    } else {
      LOG.warn(
          "The server has no rollback, so the next flush commits the {} rows already sent",
          publisher.rows().sentRows());
      publisher.rows().discard();
    }
  }

  private long commitAll() {
    return publisher.rows().rowCount() == 0 ? publisher.commitSent() : publishStaged(false);
  }

  private long publishStaged(boolean deferred) {
    List<Frame> frames = publisher.encode(deferred);
    // The server acknowledges nothing of an open transaction, so waiting would free no room.
    if (publisher.isOpen() && BatchPublisher.cost(frames) > publisher.room()) {
      publisher.commitSent();
      notePart("sf_max_total_bytes");
    }
    return publisher.publish(frames);
  }

  private void notePart(String limit) {
    if (!partlyCommitted) {
      partlyCommitted = true;
      LOG.warn("The transaction has outgrown {}, and is being committed in parts", limit);
    }
  }
}
