package io.qwp.client.udp.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.frames.FrameCutter;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpException;
import io.qwp.client.ingress.DeliveryMetrics;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.ingress.JournalMetrics;
import io.qwp.client.ingress.Notifier;
import io.qwp.client.ingress.ProgressEvent;
import io.qwp.client.sender.internal.SenderBackend;
import io.qwp.client.sender.internal.StagedRows;
import java.io.IOException;
import java.net.PortUnreachableException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Sends each flush as datagrams that stand alone, on the flushing thread. Nothing comes back, so a
 * datagram counts as published and acknowledged once the operating system has taken it. One that is
 * refused is reported and never sent again.
 */
public final class UdpBackend implements SenderBackend {
  private final StagedRows rows;
  private final Notifier notifier;
  private final DatagramTarget target;
  private final FrameEncoder encoder;
  private final FrameCutter cutter;
  private final IngressFrameReader reader = new IngressFrameReader(new SymbolList());
  private final int maxDatagramBytes;

  private final AtomicLong lastSent = new AtomicLong(-1);
  private int refusedInFlush;
  private @Nullable IOException refusal;

  /** Opens no socket yet. The rows must not use delta symbols. */
  public UdpBackend(QwpConfig config, StagedRows rows, Notifier notifier) {
    this.rows = rows;
    this.notifier = notifier;
    this.target = new DatagramTarget(config);
    this.encoder = new FrameEncoder(/* deltaSymbols= */ false, config.get(Keys.GORILLA));
    this.cutter = new FrameCutter(encoder);
    this.maxDatagramBytes = config.get(Keys.MAX_DATAGRAM_SIZE);
  }

  @Override
  public FrameEncoder encoder() {
    return encoder;
  }

  @Override
  public int maxFrameBytes() {
    return maxDatagramBytes;
  }

  @Override
  public void connect() {
    target.open();
  }

  @Override
  public void admitRow(TableBuffer table, long sentRows, long batchBytes) {
    if (table.columnCount() == 0) {
      throw new IllegalArgumentException(
          "no columns were provided; set a column, or end the row with at()");
    }
  }

  @Override
  public void autoFlush() {
    commit();
  }

  @Override
  public long commit() {
    if (rows.rowCount() == 0) {
      reportRefusals();
      return -1;
    }
    target.open();
    long before = lastSent.get();
    for (TableBuffer table : rows.tables()) {
      cutter.cutRows(table, maxDatagramBytes, this::sendDatagram);
    }
    rows.markCommitted();
    reportRefusals();
    long last = lastSent.get();
    if (last == before) {
      return -1;
    }
    notifier.progress(ProgressEvent.Kind.PUBLISHED, last);
    notifier.progress(ProgressEvent.Kind.ACKNOWLEDGED, last);
    return last;
  }

  @Override
  public void send(Frame frame) {
    if (frame.hasSymbolDelta() || frame.length() > maxDatagramBytes) {
      throw new IllegalArgumentException(
          "a datagram carries its own symbols, and has at most " + maxDatagramBytes + " bytes");
    }
    if (frame.tableCount() > 0) {
      target.open();
      sendDatagram(frame);
    }
  }

  @Override
  public SymbolList symbols() {
    return reader.symbols();
  }

  @Override
  public boolean resetSymbols(Duration timeout) {
    return true;
  }

  @Override
  public void reset() {
    rows.discard();
  }

  @Override
  public void awaitAcknowledged(long sequence, Duration timeout) {
    if (sequence > lastSent.get()) {
      throw new IllegalArgumentException(
          "datagram %d has not been sent; the last is %d".formatted(sequence, lastSent.get()));
    }
  }

  @Override
  public void drain(Duration timeout) {
    // There is nothing to wait for, because a flush sends its datagrams before it returns.
  }

  @Override
  public boolean isUsable() {
    return true;
  }

  @Override
  public DeliveryMetrics metrics() {
    long sent = lastSent.get();
    return new DeliveryMetrics(
        sent, sent, 0, 0, target.isOpen(), 0, notifier.counts(), JournalMetrics.NONE);
  }

  @Override
  public void close() {
    target.close();
    notifier.close();
  }

  private void sendDatagram(Frame datagram) {
    try {
      target.send(datagram);
      lastSent.incrementAndGet();
    } catch (IOException e) {
      refusedInFlush += reader.rowCount(datagram);
      refusal = e;
    }
  }

  /**
   * Reports one event for the whole flush, since its datagrams usually fail for the same reason.
   */
  private void reportRefusals() {
    if (refusal == null) {
      return;
    }
    String cause =
        refusal instanceof PortUnreachableException
            ? "nothing listens there; the server needs qwp.udp.enabled=true"
            : refusal.getMessage();
    QwpException error =
        new QwpException(
            "%d row(s) could not be sent to %s: %s".formatted(refusedInFlush, target, cause),
            refusal);
    refusal = null;
    refusedInFlush = 0;
    notifier.error(
        ErrorEvent.of(
            ErrorEvent.Category.DATA_LOSS, ErrorEvent.Policy.ABANDONED, error, Optional.empty()));
  }
}
