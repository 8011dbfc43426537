package io.qwp.client.transport;

import io.qwp.client.config.Endpoint;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.internal.concurrent.Deadline;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One upgraded connection. Any thread may call any method, and the calling thread does the I/O.
 * Messages are either taken with {@link #receive} or passed to a {@link Listener}, in the order in
 * which they arrived.
 */
public interface WebSocket extends AutoCloseable {
  /**
   * Receives a connection's messages one at a time, on whichever thread reads them. It must not
   * block or send. Do not call the socket while holding a lock that the listener takes.
   */
  interface Listener {
    /** Receives each message from the server, in order. */
    void onMessage(Message message);

    /** Called once, after the last message, however the connection ended. */
    void onClosed(ConnectionClosedException cause);
  }

  /** Returns the endpoint that this socket is connected to. */
  Endpoint endpoint();

  /** A header of the upgrade's response, by its name in any letter case. */
  @Nullable String header(String name);

  /** Returns the limits and features that the server confirmed in the handshake. */
  Negotiated negotiated();

  /** Sends one binary message within {@code send_timeout_ms}. */
  void send(byte[] array, int offset, int length);

  /**
   * Sends one binary message as one frame, and returns when the operating system has all of it. The
   * array is the caller's again once this returns or throws. A timeout or an interrupt aborts the
   * connection, as half a frame cannot be taken back.
   *
   * @throws ConnectionClosedException if the connection has ended, or the time ran out
   * @throws QwpInterruptedException if the thread is interrupted
   */
  void send(byte[] array, int offset, int length, long timeoutMillis);

  /**
   * Queues a ping behind earlier sends, and never blocks or throws. The answer is a {@link Message}
   * with the same token.
   */
  void ping(long token);

  /**
   * Returns the next message, or null if none arrives in time.
   *
   * @throws ConnectionClosedException if the connection has ended and no message is left
   * @throws QwpInterruptedException if the thread is interrupted
   */
  @Nullable Message receive(long timeoutMillis);

  /**
   * Passes all messages to the listener from now on, starting on this thread with those that have
   * already arrived. No thread may be in {@link #receive}.
   */
  void listen(Listener listener);

  /**
   * Passes messages to the listener until the condition holds. The condition is checked after each
   * read and each {@link #wake}, and must not block.
   *
   * <p>The default suits an implementation that calls its listener from other threads.
   *
   * @return false if the time ran out first
   */
  default boolean await(BooleanSupplier condition, long timeoutMillis) throws InterruptedException {
    Deadline deadline = Deadline.afterMillis(timeoutMillis);
    while (!condition.getAsBoolean() && !deadline.isExpired()) {
      Thread.sleep(1);
    }
    return condition.getAsBoolean();
  }

  /** Makes the threads in {@link #await} check their conditions again. */
  default void wake() {}

  /** Whether the connection is open. This first reads anything that has arrived unnoticed. */
  boolean isOpen();

  /** Ends the connection with a closing handshake, or aborts it if that takes too long. */
  @Override
  void close();

  /** Resets the connection at once. The server discards whatever it holds uncommitted. */
  void abort();
}
