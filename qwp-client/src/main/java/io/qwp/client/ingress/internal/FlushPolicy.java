package io.qwp.client.ingress.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import java.util.function.LongSupplier;

/** Says after each row whether the batch is due. There is no timer. */
final class FlushPolicy {
  private final int maxRows;
  private final long intervalNanos;

  /** What the user asked for: 0 is no trigger, and unset is as much as a frame allows. */
  private final long requestedBytes;

  private final LongSupplier nanoClock;
  private long firstRowNanos;

  FlushPolicy(QwpConfig config, LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    maxRows = config.get(Keys.AUTO_FLUSH_ROWS);
    intervalNanos = MILLISECONDS.toNanos(config.get(Keys.AUTO_FLUSH_INTERVAL));
    requestedBytes = config.find(Keys.AUTO_FLUSH_BYTES).orElse(Long.MAX_VALUE);
  }

  /** The byte trigger in effect, or 0. The last tenth of a frame is for the row that passes it. */
  long byteTrigger(int maxFrameBytes) {
    return Math.min(requestedBytes, maxFrameBytes * 9L / 10);
  }

  boolean isDue(int rows, long bytes, int maxFrameBytes) {
    if (intervalNanos > 0) {
      long now = nanoClock.getAsLong();
      if (rows == 1) {
        firstRowNanos = now;
      } else if (now - firstRowNanos >= intervalNanos) {
        return true;
      }
    }
    return (maxRows > 0 && rows >= maxRows)
        || (requestedBytes > 0 && bytes >= byteTrigger(maxFrameBytes));
  }
}
