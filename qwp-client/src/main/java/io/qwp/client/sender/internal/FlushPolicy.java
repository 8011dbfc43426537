package io.qwp.client.sender.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import java.util.function.LongSupplier;

/**
 * Decides after each row whether to flush the batch. There is no timer that flushes between rows.
 */
final class FlushPolicy implements AutoCloseable {
  private final int maxRows;
  private final BatchAge age;

  /**
   * The {@code auto_flush_bytes} setting. 0 turns the trigger off, and if it is unset the frame
   * size is the limit.
   */
  private final long requestedBytes;

  FlushPolicy(QwpConfig config, LongSupplier nanoClock) {
    maxRows = config.get(Keys.AUTO_FLUSH_ROWS);
    age = new BatchAge(MILLISECONDS.toNanos(config.get(Keys.AUTO_FLUSH_INTERVAL)), nanoClock);
    requestedBytes = config.find(Keys.AUTO_FLUSH_BYTES).orElse(Long.MAX_VALUE);
  }

  /**
   * The byte trigger in effect, or 0. It leaves a tenth of a frame for the row that crosses the
   * trigger.
   */
  long byteTrigger(int maxFrameBytes) {
    return Math.min(requestedBytes, maxFrameBytes * 9L / 10);
  }

  boolean isDue(int rows, long bytes, int maxFrameBytes) {
    return age.isOver(rows)
        || (maxRows > 0 && rows >= maxRows)
        || (requestedBytes > 0 && bytes >= byteTrigger(maxFrameBytes));
  }

  @Override
  public void close() {
    age.close();
  }
}
