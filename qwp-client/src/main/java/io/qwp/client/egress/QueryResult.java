package io.qwp.client.egress;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.Row;
import io.qwp.client.internal.Internal;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a query, read once from start to end: by rows, by batches or through a callback.
 *
 * <p>One thread at a time reads. Any thread may cancel, close, grant credit or wait with a timeout.
 * A result never ends early in silence: if rows are missing, for whatever reason, the read throws
 * {@link QueryException} or another {@link io.qwp.client.error.QwpException}.
 */
public abstract class QueryResult implements Iterable<Row>, AutoCloseable {
  @Internal
  public QueryResult() {}

  /** The result's columns, also when it has no rows; none for a statement. Waits for them. */
  public abstract List<ResultColumn> columns();

  /**
   * Waits for the next batch, and returns null after the last. A batch has at least one row, and is
   * the caller's to keep or {@linkplain ResultBatch#release() release}. Its credit goes back to the
   * server with the next call.
   */
  public abstract @Nullable ResultBatch nextBatch();

  /** Iterates over the rows, once. Each is an object of its own and may be kept. */
  @Override
  public abstract Iterator<Row> iterator();

  /** Reads all rows into memory. */
  public abstract List<Row> toList();

  /**
   * Reads all rows into memory as records or POJOs.
   *
   * <p>A field reads the column of its name, whatever the letter case and the underscores, so
   * {@code tradeId} reads {@code trade_id}. The field {@code lat} of a nested {@code geo} reads
   * {@code geo_lat}. An instant with no column of its name reads the column {@code timestamp}.
   * Other columns are passed over.
   *
   * @throws IllegalArgumentException if a field has no column, or cannot hold a value exactly
   */
  public abstract <T> List<T> toList(Class<T> type);

  /** Gives each row to {@code action} as it arrives, made as by {@link #toList(Class)}. */
  public abstract <T> Completion forEach(Class<T> type, Consumer<? super T> action);

  /**
   * Shows each batch to {@code action} and then reuses its memory, unless the action has called
   * {@link ResultBatch#materialize()}. If the action throws, the result is closed.
   */
  public abstract Completion forEachBatch(Consumer<? super ResultBatch> action);

  /** Shows each row through one reused object, valid only in the call. Allocates none per row. */
  public abstract Completion forEachRow(Consumer<? super Row> action);

  /** Skips any unread batches, and returns the query's outcome. */
  public abstract Completion completion();

  /**
   * Waits until the query has ended, well or not, and returns false if the time passes first. It
   * neither cancels nor loses rows, so a result of {@code buffer_pool_size} batches or more ends
   * only as it is read.
   */
  public abstract boolean awaitCompletion(Duration timeout);

  /** Whether the query is known to have ended. Rows may still be unread. */
  public abstract boolean isDone();

  /** Lets the server send {@code bytes} more, for a query with manual credit. */
  public abstract void grantCredit(long bytes);

  /** Asks the server to stop, without waiting. Reads then fail, unless nothing was left to read. */
  public abstract void cancel();

  /** Cancels an unfinished query, and waits up to {@code query_close_timeout_ms} for its end. */
  @Override
  public abstract void close();
}
