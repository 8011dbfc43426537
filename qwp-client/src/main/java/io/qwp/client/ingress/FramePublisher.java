package io.qwp.client.ingress;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.frames.FrameCutter;
import io.qwp.client.error.QwpException;
import io.qwp.client.internal.concurrent.Daemons;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * The low-level way to write: publishes table buffers or encoded frames through a session, and
 * answers with futures. Calls may come from several threads, and never interleave.
 *
 * <p>Use either table buffers or frames with symbol deltas, as both number the same dictionary.
 */
public final class FramePublisher {
  private final IngressSession session;
  private final FrameCutter cutter;
  private final SymbolInterner symbols = new SymbolInterner();

  /**
   * Runs the stages that callers attach to the futures, so that they cannot block the delivery
   * thread. Its thread ends when idle.
   */
  private final ThreadPoolExecutor callbacks =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          SECONDS,
          new LinkedBlockingQueue<>(),
          task -> Daemons.newThread("qwp-acks", task));

  /**
   * Creates a publisher that encodes with {@code encoder} and appends to {@code session}. The
   * caller still closes the session.
   */
  public FramePublisher(IngressSession session, FrameEncoder encoder) {
    this.session = session;
    cutter = new FrameCutter(encoder);
    symbols.catchUpWith(session.symbols());
  }

  /** A buffer over this publisher's dictionary. One thread at a time fills and publishes these. */
  public TableBuffer newTable(String name) {
    return new TableBuffer(name, symbols);
  }

  /** Publishes the tables' rows, cut to the connection's cap, and clears them if that worked. */
  public synchronized Publication publishTables(List<TableBuffer> tables, boolean deferred) {
    if (tables.stream().anyMatch(table -> table.symbols() != symbols)) {
      throw new IllegalArgumentException("a table buffer must come from this publisher's newTable");
    }
    List<TableBuffer> filled = tables.stream().filter(table -> table.rowCount() > 0).toList();
    if (filled.isEmpty()) {
      return publishFrames(deferred ? List.of() : List.of(Frame.commit()));
    }
    Publication publication =
        publishFrames(
            cutter.cut(filled, session.symbols().size(), session.maxFrameBytes(), deferred));
    if (!publication.published().isCompletedExceptionally()) {
      filled.forEach(TableBuffer::clear);
    }
    return publication;
  }

  /** Publishes all the frames or none. They are copied before this returns. */
  public synchronized Publication publishFrames(List<Frame> frames) {
    long sequence;
    try {
      sequence = session.append(frames);
      session.sync();
    } catch (QwpException e) {
      session.reportUnpublished(e);
      return new Publication(CompletableFuture.failedFuture(e), CompletableFuture.failedFuture(e));
    }
    return new Publication(
        CompletableFuture.completedFuture(sequence),
        session.whenAcknowledged(sequence).whenCompleteAsync((result, failure) -> {}, callbacks));
  }
}
