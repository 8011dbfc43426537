package io.qwp.client.egress;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a query, read once from start to end: by rows, by batches or through a callback.
 *
 * <p>One thread at a time reads. Any thread may cancel, close, grant credit or wait with a timeout.
 * A result never ends early in silence: if rows are missing, for whatever reason, the read throws
 * {@link QueryException} or another {@link io.qwp.client.error.QwpException}.
 */
public final class QueryResult implements Iterable<Row>, AutoCloseable {
  private final QueryRun run;
  private boolean inCallback;
  private boolean iterated;

  QueryResult(QueryRun run) {
    this.run = run;
  }

  /** The result's columns, also when it has no rows; none for a statement. Waits for them. */
  public List<ResultColumn> columns() {
    return run.columns();
  }

  /**
   * Waits for the next batch, and returns null after the last. A batch has at least one row, and is
   * the caller's to keep or {@linkplain ResultBatch#release() release}. Its credit goes back to the
   * server with the next call.
   */
  public @Nullable ResultBatch nextBatch() {
    if (inCallback) {
      throw new IllegalStateException(
          "a callback cannot read or wait for its own result; use cancel() or awaitCompletion()");
    }
    return run.nextBatch();
  }

  /** Iterates over the rows, once. Each is an object of its own and may be kept. */
  @Override
  public Iterator<Row> iterator() {
    if (iterated) {
      throw new IllegalStateException("a result can be iterated only once; keep toList() instead");
    }
    iterated = true;
    return new RowIterator(this::nextBatch);
  }

  /** Reads all rows into memory. */
  public List<Row> toList() {
    List<Row> rows = new ArrayList<>();
    forEach(rows::add);
    return rows;
  }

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
  public <T> List<T> toList(Class<T> type) {
    List<T> objects = new ArrayList<>();
    forEach(type, objects::add);
    return objects;
  }

  /** Gives each row to {@code action} as it arrives, made as by {@link #toList(Class)}. */
  public <T> Completion forEach(Class<T> type, Consumer<? super T> action) {
    ObjectReader<T> reader;
    try {
      reader = new ObjectReader<>(type, columns());
    } catch (IllegalArgumentException e) {
      close();
      throw e;
    }
    return forEachRow(row -> action.accept(reader.read(row)));
  }

  /**
   * Shows each batch to {@code action} and then reuses its memory, unless the action has called
   * {@link ResultBatch#materialize()}. If the action throws, the result is closed.
   */
  public Completion forEachBatch(Consumer<? super ResultBatch> action) {
    for (ResultBatch batch = nextBatch(); batch != null; batch = nextBatch()) {
      inCallback = true;
      try {
        action.accept(batch);
      } catch (RuntimeException e) {
        close();
        throw e;
      } finally {
        inCallback = false;
        batch.release();
      }
    }
    Completion completion = run.completion();
    return Objects.requireNonNull(completion);
  }

  /** Shows each row through one reused object, valid only in the call. Allocates none per row. */
  public Completion forEachRow(Consumer<? super Row> action) {
    return forEachBatch(batch -> batch.forEachRow(action));
  }

  /** Passes over any unread batches, and returns how the query ended. */
  public Completion completion() {
    return forEachBatch(batch -> {});
  }

  /**
   * Waits until the query has ended, well or not, and returns false if the time passes first. It
   * neither cancels nor loses rows, so a result of {@code buffer_pool_size} batches or more ends
   * only as it is read.
   */
  public boolean awaitCompletion(Duration timeout) {
    return run.awaitEnd(Query.toMillis(timeout));
  }

  /** Whether a read or a wait has met the end of the query. Rows may still be unread. */
  public boolean isDone() {
    return run.hasEnded();
  }

  /** Lets the server send {@code bytes} more, for a query with manual credit. */
  public void grantCredit(long bytes) {
    if (bytes <= 0) {
      throw new IllegalArgumentException("credit must be positive, but got " + bytes);
    }
    run.grantCredit(bytes);
  }

  /** Asks the server to stop, without waiting. Reads then fail, unless nothing was left to read. */
  public void cancel() {
    run.cancel();
  }

  /** Cancels an unfinished query, and waits up to {@code query_close_timeout_ms} for its end. */
  @Override
  public void close() {
    run.abandon();
  }
}
