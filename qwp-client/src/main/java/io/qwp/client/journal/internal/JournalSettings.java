package io.qwp.client.journal.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.config.Durability;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpConfigException;
import java.nio.file.Path;

/**
 * The {@code sf_} keys of a connect string.
 *
 * @param segmentBytes the size of a segment file: the largest frame and two headers
 */
public record JournalSettings(
    long segmentBytes,
    long totalBytes,
    Durability durability,
    long syncIntervalMillis,
    boolean waitWhenFull,
    long appendDeadlineMillis) {
  private static final int HEADERS_BYTES = Segment.HEADER_BYTES + Segment.RECORD_HEADER_BYTES;

  public static JournalSettings of(QwpConfig config) {
    return new JournalSettings(
        Math.max(Frame.HEADER_BYTES, config.get(Keys.SF_MAX_SEGMENT_BYTES)) + HEADERS_BYTES,
        config.get(Keys.SF_MAX_TOTAL_BYTES),
        config.get(Keys.SF_DURABILITY),
        config.get(Keys.SF_SYNC_INTERVAL_MILLIS),
        config.get(Keys.SF_WAIT_WHEN_FULL),
        config.get(Keys.SF_APPEND_DEADLINE_MILLIS));
  }

  int maxFrameBytes() {
    return (int) Math.min(segmentBytes - HEADERS_BYTES, Frame.MAX_BYTES);
  }

  boolean syncsFrames() {
    return durability != Durability.MEMORY;
  }

  public static Path root(QwpConfig config) {
    return Path.of(
        config.find(Keys.SF_DIR).orElseThrow(() -> new QwpConfigException("sf_dir is not set")));
  }
}
