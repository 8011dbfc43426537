package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.internal.query.CountedRange;
import java.util.List;

/**
 * A tail's position in stored format 1, which knew rows only by their number. {@code TailUpgrade}
 * turns it into a {@link TailPosition}.
 *
 * @param closed what was left to read before the newest timestamp
 * @param edge {@code RowHash}es of rows that are done at {@link #time()}
 * @param counts how many rows the ranges up to the end of {@code closed} held
 */
public record TailPositionV1(RangePosition closed, List<Long> edge, List<CountedRange> counts)
    implements Position {

  @Override
  public long time() {
    return closed.time();
  }

  @Override
  public boolean isEndless() {
    return true;
  }
}
