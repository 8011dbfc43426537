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
 * Some rows of a result, as column views over the message that brought them.
 *
 * <p>A batch has one owner, who may pass it to another thread and keep it past the end of its query
 * and its connection. {@link #release()} hands its memory back for later batches. A batch that is
 * never released is simply collected.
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

  public int rowCount() {
    return rowCount;
  }

  public int columnCount() {
    return views.length;
  }

  public List<ResultColumn> columns() {
    return columns;
  }

  /** The column at {@code index}, counting from 0. */
  public ColumnView column(int index) {
    return views[index];
  }

  /** The first column of that name, in any letter case. */
  public ColumnView column(String name) {
    return views[names.indexOf(name)];
  }

  /** The bytes of credit that this batch cost. */
  public int wireSize() {
    return wireSize;
  }

  /** Moves the batch's one reusable row to {@code index} and returns it. */
  public Row row(int index) {
    flyweight.moveTo(index);
    return flyweight;
  }

  /** Shows each row in order through the batch's one reusable row. */
  public void forEachRow(Consumer<? super Row> action) {
    for (int i = 0; i < rowCount; i++) {
      action.accept(row(i));
    }
  }

  /** Gives a separate object for each row, valid for as long as the batch is. */
  @Override
  public Iterator<Row> iterator() {
    return IntStream.range(0, rowCount).mapToObj(i -> new Row(names, views, i)).iterator();
  }

  /** Makes the batch valid for good: its memory is never reused, and a release does nothing. */
  public ResultBatch materialize() {
    recycler.set(null);
    return this;
  }

  /** Hands the memory back, from any thread. Views, rows and byte ranges are invalid after it. */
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
