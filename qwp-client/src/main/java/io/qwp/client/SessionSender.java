package io.qwp.client;

import io.qwp.client.error.SenderException;
import io.qwp.client.sender.internal.SenderSession;
import io.qwp.client.types.UndeliveredRow;
import java.time.Duration;
import java.util.List;

/** A sender over a session. Its metrics can still be read after it is closed. */
class SessionSender extends SessionRowBuilder {
  private final SenderSession session;
  private final Runnable onClose;
  private final List<UndeliveredRow> undelivered;
  private volatile boolean closed;

  /** {@code onClose} runs once, and closes the session or gives it back. */
  SessionSender(SenderSession session, Runnable onClose) {
    this.session = session;
    this.onClose = onClose;
    undelivered = session.backend().undeliveredRows();
  }

  @Override
  public void connect() {
    session().backend().connect();
  }

  @Override
  public QwpSender table(CharSequence name) {
    session().beginRow(name.toString());
    return this;
  }

  @Override
  public <T> TableWriter<T> writer(String table, RowSchema<T> schema) {
    session().checkNames(table, schema.columnNames());
    return new TableWriter<>(this, table, schema);
  }

  @Override
  public void flush() {
    session().flush();
  }

  @Override
  public long flushAndGetSequence() {
    return session().commit();
  }

  @Override
  public void rollback() {
    session().cancelRow();
    session.backend().rollback();
  }

  @Override
  public void reset() {
    session().cancelRow();
    session.backend().reset();
  }

  @Override
  public void waitForAcknowledged(long sequence, Duration timeout) {
    session().backend().awaitAcknowledged(sequence, timeout);
  }

  @Override
  public void drain(Duration timeout) {
    session().backend().drain(timeout);
  }

  @Override
  public SenderMetrics metrics() {
    return new SenderMetrics(
        session.pendingRows(),
        session.pendingBytes(),
        session.byteTrigger(),
        session.backend().metrics());
  }

  @Override
  public List<UndeliveredRow> undeliveredRows() {
    return undelivered;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      onClose.run();
    }
  }

  @Override
  SenderSession session() {
    if (closed) {
      throw new SenderException(SenderException.Reason.CLOSED, "the sender is closed");
    }
    return session;
  }
}
