package io.qwp.client.table.scan;

import java.util.List;

/**
 * Where a continuous read stands.
 *
 * @param closed what is left to read of the timestamps that should get no more rows
 * @param edge hashes of the rows that are done at {@link #time()}, which may still get more
 * @param ledger how many rows the closed timestamps held, so that late ones are noticed
 */
public record TailPosition(RangePosition closed, List<Long> edge, List<CountedRange> ledger)
    implements Position {

  public TailPosition {
    edge = List.copyOf(edge);
    ledger = List.copyOf(ledger);
  }

  /** Reads from this timestamp on, and takes no interest in earlier rows. */
  public static TailPosition at(long time) {
    return new TailPosition(RangePosition.of(new TimeRange(time, time)), List.of(), List.of());
  }

  /** Reads what follows a range that others read, and watches that range for late rows. */
  public static TailPosition after(CountedRange history) {
    return new TailPosition(at(history.range().to()).closed, List.of(), List.of(history));
  }

  @Override
  public long time() {
    return closed.time();
  }

  @Override
  public String toString() {
    return "tail from " + time();
  }
}
