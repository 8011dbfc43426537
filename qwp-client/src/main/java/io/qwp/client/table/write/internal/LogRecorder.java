package io.qwp.client.table.write.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.LogOptions;
import io.qwp.client.table.write.LogStorage;
import io.qwp.client.table.write.WriteListener;
import io.qwp.client.table.write.WriteSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Puts each frame in the current log and, as a head start, in an open transaction. */
public final class LogRecorder implements FrameOutput {
  private final String writerId = UUID.randomUUID().toString();
  private final WriteSpec<?> spec;
  private final ServerLink link;
  private final @Nullable String directory;
  private final WriteListener listener;
  private final LogAppender log;

  private final Map<String, LoggedTable> tables = new LinkedHashMap<>();
  private final List<LogManifest.Transaction> ended = new ArrayList<>();
  private final List<OpenTransaction> headStarts = new ArrayList<>();
  private @Nullable OpenTransaction current;
  private long offset;
  private int frames;
  private long rows;

  /** A recorder whose logs stay in memory, however large. */
  public LogRecorder(WriteSpec<?> spec, ServerLink link, WriteListener listener) {
    this(spec, link, null, new LogOptions(null, Integer.MAX_VALUE, false), listener);
  }

  public LogRecorder(
      WriteSpec<?> spec,
      ServerLink link,
      @Nullable LogStorage storage,
      LogOptions options,
      WriteListener listener) {
    this.spec = spec;
    this.link = link;
    this.listener = listener;
    directory = options.directory();
    LogFiles files =
        storage == null || directory == null ? null : new LogFiles(storage, directory, writerId);
    log = new LogAppender(spec, files, options.maxInlineBytes());
  }

  /** The size of the current log. */
  public long bytes() {
    return log.size();
  }

  @Override
  public long beginTransaction(SymbolList symbols) {
    offset = log.size();
    frames = 0;
    rows = 0;
    current = link.transactions().begin(keyOf(ended.size()), symbols);
    if (current != null) {
      headStarts.add(current);
    }
    return link.maxTransactionRows();
  }

  @Override
  public void addTable(LoggedTable table) {
    tables.putIfAbsent(table.definition().name(), table);
  }

  @Override
  public void addRows(int count) {
    rows += count;
    if (current != null) {
      current.addRows(count);
    }
    listener.onRowsLogged(count, 0);
  }

  @Override
  public void addFrame(Frame frame) {
    try {
      log.append(frame);
    } catch (IOException e) {
      throw failure(e);
    }
    frames++;
    listener.onRowsLogged(0, frame.length());
    if (current != null) {
      current.send(frame);
      checkRejection(current);
    }
  }

  @Override
  public void endTransaction() {
    ended.add(new LogManifest.Transaction(offset, frames, rows));
    current = null;
  }

  /** Throws if the server has rejected any of the log's rows for good, and they must not be bad. */
  public void confirm() {
    for (OpenTransaction transaction : headStarts) {
      transaction.confirm();
      checkRejection(transaction);
    }
  }

  /**
   * Makes the log durable. Its inline bytes are valid until the next frame. Null if it is empty.
   */
  public @Nullable LogManifest finish() {
    if (ended.isEmpty()) {
      return null;
    }
    long sequence = log.sequence();
    long bytes = log.size();
    ByteBuffer inline;
    try {
      inline = log.finish();
    } catch (IOException e) {
      throw failure(e);
    }
    LogManifest manifest =
        new LogManifest(
            writerId,
            sequence,
            System.currentTimeMillis() * 1000,
            directory,
            List.copyOf(tables.values()),
            List.copyOf(ended),
            bytes,
            inline);
    forget();
    return manifest;
  }

  /** Rolls back the current log's transactions on the server. */
  public void rollBack() {
    for (int index = 0; index <= ended.size(); index++) {
      if (link.transactions().rollback(keyOf(index))) {
        listener.onRollback();
      }
    }
  }

  /** Deletes the current log, and drops its connections without a word to the server. */
  public void discard() {
    headStarts.forEach(OpenTransaction::abort);
    forget();
    try {
      log.discard();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void forget() {
    tables.clear();
    ended.clear();
    headStarts.clear();
    current = null;
  }

  private OpenTransactions.Key keyOf(int transaction) {
    return new OpenTransactions.Key(writerId, log.sequence(), transaction);
  }

  /** Failing now keeps rows that can never be stored out of a checkpoint. */
  private void checkRejection(OpenTransaction transaction) {
    FrameRejectedException rejection = transaction.rejection();
    if (rejection == null || rejection.isRetryable()) {
      return;
    }
    if (!LogReplay.mayBlameRows(rejection)) {
      throw rejection;
    }
    if (spec.badRows() == BadRowPolicy.FAIL) {
      throw new BadRows(spec, listener).failure(List.copyOf(tables.values()), rejection);
    }
  }

  private UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException("Cannot write the transaction log in " + directory, cause);
  }
}
