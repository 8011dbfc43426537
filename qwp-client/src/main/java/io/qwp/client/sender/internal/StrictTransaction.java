package io.qwp.client.sender.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.error.TransactionTooLargeException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code transaction=strict}: only a flush commits, and never in parts. A row that would take the
 * transaction past the server's row cap or the replay buffer is refused, so that what was accepted
 * can still be committed.
 */
final class StrictTransaction implements CommitMode {
  private static final Logger LOG = LoggerFactory.getLogger(StrictTransaction.class);

  private final BatchPublisher publisher;

  /** The publisher's room after the last frame. It is cached so that rows need not take a lock. */
  private long room;

  StrictTransaction(BatchPublisher publisher) {
    this.publisher = publisher;
    room = publisher.room();
  }

  @Override
  public void admitRow(TableBuffer table, long sentRows, long batchBytes) {
    long cap = publisher.limits().maxUncommittedRows();
    if (sentRows + table.rowCount() + 1 >= cap) {
      throw new TransactionTooLargeException(
          "a strict transaction holds at most %d rows of table '%s', so this row is refused; raise the server's qwp.max.uncommitted.rows"
              .formatted(cap - 1, table.name()));
    }
    if (batchBytes > room) {
      throw outgrown(batchBytes, "this row is refused");
    }
  }

  @Override
  public void autoFlush() {
    List<Frame> frames = publisher.encode(true);
    if (BatchPublisher.cost(frames) <= publisher.room()) {
      publisher.publish(frames);
      room = publisher.room();
    } else {
      room = 0;
    }
  }

  @Override
  public long commit() {
    long sequence;
    if (publisher.rows().rowCount() == 0) {
      sequence = publisher.commitSent();
    } else {
      List<Frame> frames = publisher.encode(false);
      long cost = BatchPublisher.cost(frames);
      if (cost > publisher.room()) {
        throw outgrown(cost, "nothing is committed");
      }
      sequence = publisher.publish(frames);
    }
    room = publisher.room();
    return sequence;
  }

  @Override
  public boolean tryCommitEarly() {
    return !publisher.isOpen() && publisher.rows().rowCount() == 0;
  }

  @Override
  public void rollback() {
    publisher.rollback();
    room = publisher.room();
  }

  @Override
  public void reset() {
    rollback();
  }

  @Override
  public void finish() {
    long uncommitted = publisher.rows().sentRows() + publisher.rows().rowCount();
    if (uncommitted > 0) {
      LOG.warn(
          "Discarding {} rows of a strict transaction that flush() never committed", uncommitted);
      publisher.keepUncommittedRows("flush() never committed the strict transaction");
      rollback();
    }
  }

  private TransactionTooLargeException outgrown(long batchBytes, String outcome) {
    return new TransactionTooLargeException(
        "a strict transaction is buffered until it commits, and would reach %d bytes, so %s; raise sf_max_total_bytes"
            .formatted(publisher.sentBytes() + batchBytes, outcome));
  }
}
