package io.qwp.client.sender.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.ingress.DeliveryMetrics;
import io.qwp.client.types.UndeliveredRow;
import java.time.Duration;
import java.util.List;

/**
 * The destination of a {@link SenderSession}'s rows: a WebSocket or UDP. A back end shares the
 * session's {@link StagedRows}, and clears them once it has sent them. If it throws, they stay
 * staged.
 */
public interface SenderBackend extends AutoCloseable {
  FrameEncoder encoder();

  /** The size of the frames that a flush now would be cut to. It is read for every row. */
  int maxFrameBytes();

  /** Opens the socket, if that is still to do. */
  void connect();

  /** Throws if no more rows can be taken. Called before each row, with none open. */
  default void beforeRow() {}

  /**
   * Throws to refuse the open row of a table.
   *
   * @param sentRows the table's rows that the open transaction has sent
   * @param batchBytes the size of the batch with this row
   */
  default void admitRow(TableBuffer table, long sentRows, long batchBytes) {}

  /** Sends the batch because a trigger fired. */
  void autoFlush();

  /** Sends and commits everything, and returns the last frame's sequence, or -1 for nothing. */
  long commit();

  /** Commits, and then waits as {@code flush_wait} says. */
  default void flush() {
    commit();
  }

  /** Discards the open transaction, staged rows included. */
  default void rollback() {
    throw noTransaction();
  }

  /**
   * Discards the staged rows, and also rolls back an open transaction if the server supports that.
   */
  void reset();

  /** Commits or discards what the user has left, before a close or the end of a lease. */
  default void finish() {
    commit();
  }

  /** Ends a lease, and waits so that a rejection reaches the borrower who caused it. */
  default void changeHands() {}

  /** Keeps the staged rows for {@link #undeliveredRows}, as they are about to be discarded. */
  default void keepStagedRows(String reason) {}

  /** The current caller's undelivered rows. The list grows if more rows fail. */
  default List<UndeliveredRow> undeliveredRows() {
    return List.of();
  }

  /** Whether frames are still on their way to the server. */
  default boolean isDelivering() {
    return false;
  }

  /**
   * Whether the server has permanently rejected a frame, or has rejected one that is being retried.
   */
  default boolean hasRejection() {
    return false;
  }

  /** Sends a frame that was encoded as by {@link #encoder}, over {@link #symbols}. */
  void send(Frame frame);

  /** The symbols that the frames so far have defined. */
  SymbolList symbols();

  /** Empties those symbols if everything is acknowledged in time, and says whether it did. */
  boolean resetSymbols(Duration timeout);

  void awaitAcknowledged(long sequence, Duration timeout);

  void drain(Duration timeout);

  /** Whether more rows can be taken. */
  boolean isUsable();

  /** Any thread may call this. */
  DeliveryMetrics metrics();

  @Override
  void close();

  static IllegalStateException noTransaction() {
    return new IllegalStateException(
        "rollback() needs transaction=on or transaction=strict; reset() drops the staged rows");
  }
}
