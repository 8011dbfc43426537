package io.qwp.flink.source.split;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.core.io.SimpleVersionedSerialization;

/** Tells the enumerator that a range of the history has been read, and what it held. */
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

  /** The split at its last position. */
  public QwpSplit split() {
    try {
      return SimpleVersionedSerialization.readVersionAndDeSerialize(
          new QwpSplitSerializer(), split);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
