package io.qwp.client.table.write.internal;

/** Writes rows that it commits itself, with no second phase. Not thread-safe. */
public interface DirectWriter<T> extends AutoCloseable {

  /**
   * Copies the element, with a new row id and the present time where it needs them.
   *
   * @throws BadRowException if it, or an earlier row, cannot be stored and must not be dropped
   */
  void write(T element);

  /** About how many bytes await a flush. */
  long pendingBytes();

  /** Whether writing the same element again would store it twice even where tables deduplicate. */
  boolean stampsIdentity();

  /** Sends the rows on their way to being stored. */
  void flush();

  /** As {@link #flush}, and returns once the server has acknowledged every row so far. */
  void commit();

  /** Discards the rows since the last flush, and sends nothing. */
  @Override
  void close();
}
