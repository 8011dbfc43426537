package io.qwp.client.codec;

import io.qwp.client.internal.Internal;
import io.qwp.client.internal.columns.ColumnNames;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A part of a query result, as column views over the message that the server sent.
 *
 * <p>A batch has one owner, who may pass it to another thread and keep it after its query and
 * connection have ended. {@link #release()} returns its memory for reuse by later batches. A batch
 * that is never released is garbage-collected.
 */
public final class ResultBatch implements Iterable<Row> {
  private final List<ResultColumn> columns;
  private final ColumnNames names;
  private final ColumnView[] views;
  private final int rowCount;
  private final int wireSize;
  private final AtomicReference<@Nullable Runnable> recycler;
  private final Row flyweight;

  @Internal
  public ResultBatch(
      List<ResultColumn> columns,
      ColumnNames names,
      ColumnView[] views,
      int rowCount,
      int wireSize,
      Runnable recycler) {
    this.columns = columns;
    this.names = names;
    this.views = views;
    this.rowCount = rowCount;
    this.wireSize = wireSize;
    this.recycler = new AtomicReference<>(recycler);
    this.flyweight = new Row(names, views, 0);
  }

  /** Returns the number of rows in this batch, which may be only a part of the result. */
  public int rowCount() {
    return rowCount;
  }

  /** Returns the number of columns, which is the same in every batch of a result. */
  public int columnCount() {
    return views.length;
  }

  /** Returns the names and types of the columns, in the order of the query. */
  public List<ResultColumn> columns() {
    return columns;
  }

  /** Returns the column at {@code index}, counting from 0. */
  public ColumnView column(int index) {
    return views[index];
  }

  /**
   * Returns the first column with this name, ignoring case, or throws {@link
   * IllegalArgumentException} if there is none.
   */
  public ColumnView column(String name) {
    return views[names.indexOf(name)];
  }

  /** Returns the size of the batch on the wire, which is the flow-control credit that it used. */
  public int wireSize() {
    return wireSize;
  }

  /** Moves the batch's one reusable row to {@code index} and returns it. */
  public Row row(int index) {
    flyweight.moveTo(index);
    return flyweight;
  }

  /**
   * Passes each row to {@code action} in order. One {@link Row} object is reused, so the action
   * must not keep it.
   */
  public void forEachRow(Consumer<? super Row> action) {
    for (int i = 0; i < rowCount; i++) {
      action.accept(row(i));
    }
  }

  /** Iterates with a separate object for each row. Each stays valid until the batch is released. */
  @Override
  public Iterator<Row> iterator() {
    return IntStream.range(0, rowCount).mapToObj(i -> new Row(names, views, i)).iterator();
  }

  /**
   * Keeps the batch valid permanently. Its memory is never reused, and {@link #release()} does
   * nothing.
   */
  public ResultBatch materialize() {
    recycler.set(null);
    return this;
  }

  /**
   * Returns the batch's memory for reuse. Any thread may call this. The batch's views, rows and
   * byte ranges are invalid afterwards.
   */
  public void release() {
    Runnable recycle = recycler.getAndSet(null);
    if (recycle != null) {
      for (ColumnView view : views) {
        view.invalidate();
      }
      recycle.run();
    }
  }
}
