package io.qwp.benchmarks.beam;

import io.qwp.benchmarks.Checksum;
import io.qwp.benchmarks.Shape;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.Row;

/** Reads every field of every row. */
final class ChecksumFn extends DoFn<Row, Void> {
  private static final long serialVersionUID = 1L;

  /** Static, because the runner copies the function but runs every copy in this JVM. */
  private static final AtomicLong TOTAL = new AtomicLong();

  private final Shape shape;
  private transient Checksum bundle = new Checksum();

  ChecksumFn(Shape shape) {
    this.shape = shape;
  }

  static Checksum takeTotal() {
    Checksum total = new Checksum();
    total.add(TOTAL.getAndSet(0));
    return total;
  }

  @StartBundle
  public void startBundle() {
    bundle = new Checksum();
  }

  @ProcessElement
  public void add(ProcessContext context) {
    Row row = context.element();
    int symbols = shape.symbolColumns().size();
    int timestamp = symbols + shape.numberColumns().size();
    for (int field = 0; field < symbols; field++) {
      bundle.addSymbol(row.getValue(field));
    }
    for (int field = symbols; field < timestamp; field++) {
      Object value = row.getValue(field);
      if (value instanceof Double real) {
        bundle.add(real);
      } else if (value instanceof Long integer) {
        bundle.add(integer);
      }
    }
    Object time = row.getValue(timestamp);
    bundle.add(
        time instanceof Instant instant
            ? instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000
            : (long) time);
  }

  @FinishBundle
  public void finishBundle() {
    TOTAL.addAndGet(bundle.value());
  }
}
