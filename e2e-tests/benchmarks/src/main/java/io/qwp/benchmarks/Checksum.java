package io.qwp.benchmarks;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Shows that a reader got every field: symbols are counted, and the rest summed in any order. */
public final class Checksum {
  private long sum;

  static long expected(Shape shape, long rows) {
    Checksum checksum = new Checksum();
    for (long row = 0; row < rows; row++) {
      checksum.add(shape.symbolColumns().size());
      for (int column = 0; column < shape.numberColumns().size(); column++) {
        if (!shape.isNull(column, row)) {
          switch (shape.numbers()) {
            case DOUBLE -> checksum.add(shape.doubleValue(column, row));
            case LONG -> checksum.add(Numbers.longValue(column, row));
            case DECIMAL -> checksum.add(Numbers.decimalValue(column, row));
            case ARRAY -> checksum.add(Numbers.arrayValue(column, row));
          }
        }
      }
      checksum.add(shape.micros(row));
    }
    return checksum.value();
  }

  public void addSymbol(@Nullable Object symbol) {
    sum += symbol == null ? 0 : 1;
  }

  public void add(long value) {
    sum += value;
  }

  public void add(double value) {
    sum += Double.doubleToRawLongBits(value);
  }

  public void add(BigDecimal value) {
    sum += value.movePointRight(Numbers.SCALE).longValueExact();
  }

  public void add(double[] values) {
    for (double value : values) {
      add(value);
    }
  }

  public long value() {
    return sum;
  }
}
