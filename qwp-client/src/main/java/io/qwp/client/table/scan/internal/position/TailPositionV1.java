package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.internal.query.CountedRange;
import java.util.List;

/**
 * A tail's position in stored format 1, which tracked only row counts. {@code TailUpgrade} converts
 * it to a {@link TailPosition}.
 *
 * @param closed the range that was left to read before the newest timestamp
 * @param edge the {@code RowHash} of each row that had been delivered at {@link #time()}
 * @param counts the row counts of the ranges up to the end of {@code closed}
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
