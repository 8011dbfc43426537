package io.qwp.client.sender.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.config.FlushWait;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.ingress.DeliveryMetrics;
import io.qwp.client.ingress.IngressSession;
import io.qwp.client.types.UndeliveredRow;
import java.time.Duration;
import java.util.List;

/** Sends a sender's rows through an {@link IngressSession}, in the configured transaction mode. */
public final class WebSocketBackend implements SenderBackend {
  private final IngressSession session;
  private final Runnable onClose;
  private final FrameEncoder encoder;
  private final BatchPublisher publisher;
  private final CommitMode mode;
  private final SymbolRotation rotation;
  private final boolean flushWaits;
  private final Duration ackTimeout;

  /** Takes ownership of the session. {@code onClose} closes the sender's other resources. */
  public WebSocketBackend(
      QwpConfig config, StagedRows rows, IngressSession session, Runnable onClose) {
    this.session = session;
    this.onClose = onClose;
    rows.restartSymbols(session.symbols());
    session.countUnflushedRowsWith(() -> rows.rowCount() + rows.sentRows());
    encoder = new FrameEncoder(config.get(Keys.DELTA_SYMBOLS), config.get(Keys.GORILLA));
    publisher = new BatchPublisher(config, session, rows, encoder);
    mode =
        switch (config.get(Keys.TRANSACTION)) {
          case OFF -> new AutoCommit(publisher);
          case ON -> new LenientTransaction(publisher);
          case STRICT -> new StrictTransaction(publisher);
        };
    rotation = new SymbolRotation(config, session, publisher, mode);
    flushWaits = config.get(Keys.FLUSH_WAIT) != FlushWait.NONE;
    ackTimeout = Duration.ofMillis(config.get(Keys.ACK_TIMEOUT_MS));
  }

  @Override
  public FrameEncoder encoder() {
    return encoder;
  }

  @Override
  public int maxFrameBytes() {
    return session.maxFrameBytes();
  }

  @Override
  public void connect() {
    session.connect();
  }

  @Override
  public void beforeRow() {
    checkUsable();
    rotation.beforeRow();
  }

  @Override
  public void admitRow(TableBuffer table, long sentRows, long batchBytes) {
    mode.admitRow(table, sentRows, batchBytes);
  }

  @Override
  public void autoFlush() {
    mode.autoFlush();
  }

  @Override
  public long commit() {
    checkUsable();
    long sequence = mode.commit();
    session.sync();
    return sequence;
  }

  @Override
  public void flush() {
    if (flushWaits) {
      session.commitAndDrain(this::commit, ackTimeout);
    } else {
      commit();
    }
  }

  @Override
  public void rollback() {
    checkUsable();
    mode.rollback();
  }

  @Override
  public void reset() {
    checkUsable();
    mode.reset();
  }

  /** Does nothing after a failure, which {@link #close} or the end of the lease will throw. */
  @Override
  public void finish() {
    if (isUsable()) {
      mode.finish();
      session.sync();
    }
  }

  @Override
  public void changeHands() {
    session.changeHands(ackTimeout, flushWaits);
  }

  @Override
  public void keepStagedRows(String reason) {
    publisher.keepStagedRows(reason);
  }

  @Override
  public List<UndeliveredRow> undeliveredRows() {
    return session.custody().undeliveredRows();
  }

  @Override
  public boolean isDelivering() {
    return session.isDelivering();
  }

  @Override
  public boolean hasRejection() {
    return session.hasRejection();
  }

  @Override
  public void send(Frame frame) {
    session.append(List.of(frame));
  }

  @Override
  public SymbolList symbols() {
    return session.symbols();
  }

  @Override
  public boolean resetSymbols(Duration timeout) {
    return session.resetSymbols(timeout);
  }

  @Override
  public void awaitAcknowledged(long sequence, Duration timeout) {
    session.awaitAcknowledged(sequence, timeout);
  }

  @Override
  public void drain(Duration timeout) {
    session.drain(timeout);
  }

  @Override
  public boolean isUsable() {
    return session.isUsable() && !publisher.isAborted();
  }

  @Override
  public DeliveryMetrics metrics() {
    return session.metrics();
  }

  @Override
  public void close() {
    try (session) {
      onClose.run();
    }
  }

  private void checkUsable() {
    session.checkUsable();
    publisher.checkNotAborted();
  }
}
