package io.qwp.client.egress.internal;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.Row;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of successive batches. It releases no batch, so the rows stay valid. */
final class RowIterator implements Iterator<Row> {
  private final Supplier<@Nullable ResultBatch> batches;
  private Iterator<Row> rows = Collections.emptyIterator();

  RowIterator(Supplier<@Nullable ResultBatch> batches) {
    this.batches = batches;
  }

  @Override
  public boolean hasNext() {
    if (!rows.hasNext()) {
      ResultBatch batch = batches.get();
      rows = batch == null ? Collections.emptyIterator() : batch.iterator();
    }
    return rows.hasNext();
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return rows.next();
  }
}
