package io.qwp.flink.table.source;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.clock.RelativeClock;

/**
 * Keeps marking a split idle for as long as it emits no rows. Flink's own idleness detection does
 * that only once, and the next watermark of a split whose rows are all filtered out would make it
 * active for good.
 */
final class IdleWithoutRows implements WatermarkGenerator<RowData> {
  private final RelativeClock clock;
  private final Duration timeout;
  private boolean sawRow = true;
  private long quietSinceNanos;

  IdleWithoutRows(RelativeClock clock, Duration timeout) {
    this.clock = clock;
    this.timeout = timeout;
  }

  @Override
  public void onEvent(RowData row, long timestamp, WatermarkOutput output) {
    sawRow = true;
  }

  @Override
  public void onPeriodicEmit(WatermarkOutput output) {
    long now = clock.relativeTimeNanos();
    if (sawRow) {
      sawRow = false;
      quietSinceNanos = now;
    } else if (Duration.ofNanos(now - quietSinceNanos).compareTo(timeout) > 0) {
      output.markIdle();
    }
  }
}
