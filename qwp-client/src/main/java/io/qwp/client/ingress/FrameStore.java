package io.qwp.client.ingress;

import io.qwp.client.codec.Frame;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.RowsSetAsideException;
import io.qwp.client.ingress.internal.RejectedRows;
import io.qwp.client.internal.Internal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Where a sender keeps its frames until the server acknowledges them: memory or a journal.
 *
 * <p>One producer thread appends while one replay thread reads. Any thread may call the getters.
 */
public interface FrameStore extends FrameSource, AutoCloseable {
  /** The most bytes that a store counts for a frame in addition to the frame's own. */
  int FRAME_ALLOWANCE = 128;

  /** Creates a store that queues frames on the heap, up to {@code sf_max_total_bytes}. */
  static FrameStore inMemory(QwpConfig config) {
    return new MemoryFrameStore(config);
  }

  /** The sequence of the last frame appended; before any, the same as {@link #acknowledged()}. */
  long published();

  /** The last frame that has been stored as durably as {@code sf_durability} requires. */
  default long accepted() {
    return published();
  }

  /** The largest frame that the store can hold. It never changes. */
  int maxFrameBytes();

  /**
   * Copies in all the frames of one flush, or none, with the new symbols of their deltas. Waits for
   * room until the append deadline, except that a lone commit or rollback always finds room.
   *
   * @return the sequence of the last frame
   */
  long append(List<Frame> frames);

  /** Waits until all frames are {@linkplain #accepted() accepted}. On failure they stay stored. */
  default void sync() {}

  /**
   * How many more bytes the open transaction can surely take, once all earlier frames are
   * acknowledged. The open transaction is the frames after the last commit or rollback.
   */
  long transactionRoom();

  /**
   * Starts an empty symbol dictionary. Every frame must be acknowledged. Sequence numbers continue.
   */
  void resetSymbols();

  /** Makes a waiting append, and all later ones, throw this. Any thread may call it. */
  void failAppends(QwpException cause);

  /** Returns how many bytes the store holds at the moment. */
  long usedBytes();

  /** Whether frames outlive the process. */
  default boolean isPersistent() {
    return false;
  }

  /** Whether recovery dropped this frame, as part of a transaction that was never committed. */
  default boolean isAbandoned(long sequence) {
    return false;
  }

  /**
   * Writes rejected rows to a file, and returns an exception that names it. Only a persistent store
   * supports this.
   */
  @Internal
  default RowsSetAsideException setAside(FrameRejectedException cause, RejectedRows rows) {
    throw new UnsupportedOperationException("only a journal sets rows aside");
  }

  /**
   * Moves the undeliverable frames aside, and returns their location. Only {@link #close} may be
   * called afterwards.
   */
  default Optional<Path> quarantine(String reason) {
    return Optional.empty();
  }

  /**
   * Returns the counters of a journal, or {@link JournalMetrics#NONE} for a store that is not on
   * disk.
   */
  default JournalMetrics journalMetrics() {
    return JournalMetrics.NONE;
  }

  @Override
  void close();
}
