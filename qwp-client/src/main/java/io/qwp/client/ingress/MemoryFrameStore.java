package io.qwp.client.ingress;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.error.SenderException;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.internal.concurrent.Deadline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The replay queue of a sender with no journal. Its frames are lost with the process. */
final class MemoryFrameStore implements FrameStore {
  private final long capacity;
  private final int maxFrameBytes;
  private final long appendDeadlineMillis;
  private final Map<Long, Frame> frames = new HashMap<>();
  private final FrameCopies copies = new FrameCopies();
  private SymbolList symbols = new SymbolList();
  private long published = -1;
  private long acknowledged = -1;
  private long usedBytes;
  private long openTransactionBytes;
  private @Nullable QwpException refusal;

  MemoryFrameStore(QwpConfig config) {
    capacity = config.get(Keys.SF_MAX_TOTAL_BYTES);
    long segment =
        config.isSet(Keys.SF_MAX_SEGMENT_BYTES) ? config.get(Keys.SF_MAX_SEGMENT_BYTES) : capacity;
    maxFrameBytes = (int) Math.min(Frame.MAX_BYTES, Math.min(segment, capacity - FRAME_ALLOWANCE));
    appendDeadlineMillis =
        config.get(Keys.SF_WAIT_WHEN_FULL) ? config.get(Keys.SF_APPEND_DEADLINE_MILLIS) : 0;
  }

  @Override
  public synchronized long append(List<Frame> batch) {
    boolean endsOpenTransaction =
        openTransactionBytes > 0 && batch.size() == 1 && batch.get(0).isControl();
    awaitRoom(endsOpenTransaction ? 0 : checkedCost(batch));
    int knownSymbols = symbols.size();
    try {
      batch.forEach(symbols::addDelta);
    } catch (QwpException e) {
      symbols.truncate(knownSymbols);
      throw e;
    }
    for (Frame frame : batch) {
      frames.put(++published, copies.copyOf(frame));
      usedBytes += cost(frame);
      openTransactionBytes = frame.endsTransaction() ? 0 : openTransactionBytes + cost(frame);
    }
    return published;
  }

  @Override
  public synchronized @Nullable Frame read(long sequence) {
    return frames.get(sequence);
  }

  @Override
  public synchronized void acknowledge(long sequence) {
    while (acknowledged < Math.min(sequence, published)) {
      Frame frame = frames.remove(++acknowledged);
      if (frame != null) {
        usedBytes -= cost(frame);
        copies.recycle(frame);
      }
    }
    // A server that reaches its row cap acknowledges part of an open transaction.
    openTransactionBytes = Math.min(openTransactionBytes, usedBytes);
    notifyAll();
  }

  @Override
  public synchronized long acknowledged() {
    return acknowledged;
  }

  @Override
  public synchronized long published() {
    return published;
  }

  @Override
  public synchronized SymbolList symbols() {
    return symbols;
  }

  @Override
  public synchronized void resetSymbols() {
    symbols = new SymbolList();
  }

  @Override
  public int maxFrameBytes() {
    return maxFrameBytes;
  }

  @Override
  public synchronized long transactionRoom() {
    return capacity - openTransactionBytes - FRAME_ALLOWANCE;
  }

  @Override
  public synchronized long usedBytes() {
    return usedBytes;
  }

  @Override
  public synchronized void failAppends(QwpException cause) {
    refusal = cause;
    notifyAll();
  }

  @Override
  public synchronized void close() {
    frames.clear();
    usedBytes = 0;
  }

  private long checkedCost(List<Frame> batch) {
    long total = 0;
    for (Frame frame : batch) {
      if (frame.length() > maxFrameBytes) {
        throw new SizeLimitException(
            SizeLimitException.Limit.FRAME,
            "the replay queue takes frames of up to %d bytes, not %d; raise sf_max_segment_bytes or sf_max_total_bytes"
                .formatted(maxFrameBytes, frame.length()));
      }
      total += cost(frame);
    }
    if (openTransactionBytes + total > capacity) {
      throw new SizeLimitException(
          SizeLimitException.Limit.BATCH,
          "the batch and its transaction need %d bytes, more than sf_max_total_bytes=%d; raise that, or flush more often"
              .formatted(openTransactionBytes + total, capacity));
    }
    return total;
  }

  private void awaitRoom(long needed) {
    Deadline deadline = Deadline.afterMillis(appendDeadlineMillis);
    while (refusal == null && needed > 0 && usedBytes + needed > capacity) {
      if (deadline.isExpired()) {
        throw new SenderException(
            SenderException.Reason.APPEND_TIMEOUT,
            "the replay queue stayed full (sf_max_total_bytes=%d) for %d ms (sf_append_deadline_millis), as the server has not acknowledged its rows"
                .formatted(capacity, appendDeadlineMillis));
      }
      try {
        NANOSECONDS.timedWait(this, deadline.remainingNanos());
      } catch (InterruptedException e) {
        throw new QwpInterruptedException("waiting for room in the replay queue", e);
      }
    }
    if (refusal != null) {
      throw refusal;
    }
  }

  private static long cost(Frame frame) {
    return (long) frame.length() + FRAME_ALLOWANCE;
  }
}
