package io.qwp.client.egress.internal;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.Row;
import io.qwp.client.egress.Completion;
import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The result of a {@link QueryRun}, as its reader sees it. */
final class RunningResult extends QueryResult {
  private final QueryRun run;
  private boolean inCallback;
  private boolean iterated;

  RunningResult(QueryRun run) {
    this.run = run;
  }

  @Override
  public List<ResultColumn> columns() {
    return run.columns();
  }

  @Override
  public @Nullable ResultBatch nextBatch() {
    if (inCallback) {
      throw new IllegalStateException(
          "a callback cannot read or wait for its own result; use cancel() or awaitCompletion()");
    }
    return run.nextBatch();
  }

  @Override
  public Iterator<Row> iterator() {
    if (iterated) {
      throw new IllegalStateException("a result can be iterated only once; keep toList() instead");
    }
    iterated = true;
    return new RowIterator(this::nextBatch);
  }

  @Override
  public List<Row> toList() {
    List<Row> rows = new ArrayList<>();
    forEach(rows::add);
    return rows;
  }

  @Override
  public <T> List<T> toList(Class<T> type) {
    List<T> objects = new ArrayList<>();
    forEach(type, objects::add);
    return objects;
  }

  @Override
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

  @Override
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

  @Override
  public Completion forEachRow(Consumer<? super Row> action) {
    return forEachBatch(batch -> batch.forEachRow(action));
  }

  @Override
  public Completion completion() {
    return forEachBatch(batch -> {});
  }

  @Override
  public boolean awaitCompletion(Duration timeout) {
    return run.awaitEnd(Query.toMillis(timeout));
  }

  @Override
  public boolean isDone() {
    return run.hasEnded();
  }

  @Override
  public void grantCredit(long bytes) {
    if (bytes <= 0) {
      throw new IllegalArgumentException("credit must be positive, but got " + bytes);
    }
    run.grantCredit(bytes);
  }

  @Override
  public void cancel() {
    run.cancel();
  }

  @Override
  public void close() {
    run.abandon();
  }
}
