package io.qwp.flink.source.split;

import io.qwp.client.table.scan.internal.position.Position;
import java.util.Comparator;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * The remaining part of a time range, or the unbounded tail of a table.
 *
 * @param rowsLeft an estimate of the remaining rows, used for metrics
 */
@Internal
public record QwpSplit(String splitId, Position position, long rowsLeft) implements SourceSplit {

  /** Reading splits in this order keeps each reader's event time ascending. */
  public static final Comparator<QwpSplit> TIME_ORDER =
      Comparator.comparing(QwpSplit::isTail)
          .thenComparingLong(split -> split.position.time())
          .thenComparing(QwpSplit::splitId);

  public boolean isTail() {
    return position.isEndless();
  }

  public QwpSplit advance(Position next, long rowsRead) {
    return new QwpSplit(splitId, next, Math.max(0, rowsLeft - rowsRead));
  }
}
