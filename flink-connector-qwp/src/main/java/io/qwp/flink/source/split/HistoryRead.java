package io.qwp.flink.source.split;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.core.io.SimpleVersionedSerialization;

/**
 * The event with which a reader reports a finished history split, including the digests of its
 * rows.
 */
@Internal
public final class HistoryRead implements SourceEvent {
  private static final long serialVersionUID = 1L;

  private final byte[] split;

  public HistoryRead(QwpSplit finished) {
    try {
      split =
          SimpleVersionedSerialization.writeVersionAndSerialize(new QwpSplitSerializer(), finished);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the split at its final position. */
  public QwpSplit split() {
    try {
      return SimpleVersionedSerialization.readVersionAndDeSerialize(
          new QwpSplitSerializer(), split);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
