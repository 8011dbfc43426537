package io.qwp.client.table.write.internal.commit;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.internal.encode.BadRows;
import io.qwp.client.table.write.internal.encode.FrameOutput;
import io.qwp.client.table.write.internal.ledger.Origin;
import io.qwp.client.table.write.internal.ledger.WriterId;
import io.qwp.client.table.write.internal.link.Connections;
import io.qwp.client.table.write.internal.link.OpenTransaction;
import io.qwp.client.table.write.internal.link.OpenTransactions;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.log.LogAppender;
import io.qwp.client.table.write.internal.log.LogFiles;
import io.qwp.client.table.write.internal.log.LogManifest;
import io.qwp.client.table.write.internal.log.LogStorage;
import io.qwp.client.table.write.internal.log.TransactionKey;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.LoggedTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Appends each frame to the current log, and also sends it in an open transaction to save time at
 * the commit.
 */
public final class LogRecorder implements FrameOutput {
  private final WriteSpec<?> spec;
  private final WriterId writer;
  private final Origin origin;
  private final Connections connections;
  private final OpenTransactions transactions;
  private final @Nullable String directory;
  private final WriteListener listener;
  private final LogAppender log;
  private final Map<String, LoggedTable> tables = new LinkedHashMap<>();
  private final List<LogManifest.Transaction> ended = new ArrayList<>();
  private long rowsBefore;
  private long offset;
  private int frames;
  private long rows;

  /** With no storage, or no directory in the options, logs stay in memory. */
  public LogRecorder(
      WriteSpec<?> spec,
      ServerLink link,
      WriterId writer,
      Origin origin,
      @Nullable LogStorage storage,
      LogOptions options,
      WriteListener listener) {
    this.spec = spec;
    this.writer = writer;
    this.origin = origin;
    this.listener = listener;
    connections = link.connections();
    transactions = link.transactions();
    directory = options.directory();
    LogFiles files =
        storage == null || directory == null
            ? null
            : new LogFiles(storage, directory, origin.database(), writer);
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
    transactions.begin(keyOf(ended.size()), symbols);
    return connections.maxTransactionRows();
  }

  @Override
  public void addTable(LoggedTable table) {
    tables.put(table.definition().name(), table);
  }

  @Override
  public void addRows(int count) {
    rows += count;
    attempt(ended.size(), transaction -> transaction.addRows(count));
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
    attempt(ended.size(), transaction -> transaction.send(frame));
  }

  @Override
  public void endTransaction() {
    ended.add(new LogManifest.Transaction(offset, frames, rows));
  }

  /**
   * Throws if the server has permanently rejected a row of this log and bad rows must fail the job.
   */
  public void confirm() {
    for (int index = 0; index < ended.size(); index++) {
      attempt(index, OpenTransaction::confirm);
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
            writer,
            origin,
            sequence,
            rowsBefore,
            System.currentTimeMillis() * 1000,
            directory,
            List.copyOf(tables.values()),
            List.copyOf(ended),
            bytes,
            inline);
    rowsBefore += manifest.rows();
    forget();
    return manifest;
  }

  /** Rolls back the current log's transactions on the server. */
  public void rollBack() {
    for (int index = 0; index <= ended.size(); index++) {
      if (transactions.rollback(keyOf(index))) {
        listener.onRollback();
      }
    }
  }

  /** Deletes the current log, and drops its connections without sending a rollback. */
  public void discard() {
    for (int index = 0; index <= ended.size(); index++) {
      transactions.abort(keyOf(index));
    }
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
  }

  private TransactionKey keyOf(int transaction) {
    return new TransactionKey(writer, log.sequence(), transaction);
  }

  /** A permanent rejection fails the writer now, so that its rows never enter a checkpoint. */
  private void attempt(int transaction, Consumer<OpenTransaction> step) {
    QwpException failure = transactions.attempt(keyOf(transaction), step);
    if (!(failure instanceof FrameRejectedException rejection) || rejection.isRetryable()) {
      return;
    }
    if (!RowSifter.mayBlameRows(rejection)) {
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
