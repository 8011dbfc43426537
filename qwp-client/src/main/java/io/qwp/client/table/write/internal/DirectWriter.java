package io.qwp.client.table.write.internal;

/** Writes rows that it commits itself, with no second phase. Not thread-safe. */
public interface DirectWriter<T> extends AutoCloseable {

  /**
   * Copies the element, and adds a new row id and the current time if its table needs them.
   *
   * @throws BadRowException if this or an earlier row cannot be stored and must not be dropped
   */
  void write(T element);

  /** The approximate size of the rows that have not been flushed. */
  long pendingBytes();

  /**
   * Whether rows are identified by a generated id, so that an element written twice is stored twice
   * even in a table that deduplicates.
   */
  boolean stampsIdentity();

  /** Sends the buffered rows, and may return before they are acknowledged. */
  void flush();

  /** Flushes, and returns once the server has acknowledged every row so far. */
  void commit();

  /** Discards the rows since the last flush, and sends nothing. */
  @Override
  void close();
}
