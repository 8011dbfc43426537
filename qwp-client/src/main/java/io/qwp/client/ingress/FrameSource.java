package io.qwp.client.ingress;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import org.jspecify.annotations.Nullable;

/**
 * Frames with consecutive sequences that wait to be delivered: in memory, in a journal or in a
 * transaction log. One replay thread reads and acknowledges.
 */
public interface FrameSource {
  /** The last sequence that needs no more sending, or -1. A replay starts after it. */
  long acknowledged();

  /**
   * The frame with this sequence, valid until the next read, or null if there is none yet. Reads
   * mostly ascend, but may look ahead and then go back as far as the first unacknowledged frame.
   */
  @Nullable Frame read(long sequence);

  /** The symbols that the frames refer to, at least up to those of the last frame read. */
  SymbolList symbols();

  /** Records that every frame up to and including this one is stored or rolled back. */
  void acknowledge(long sequence);
}
