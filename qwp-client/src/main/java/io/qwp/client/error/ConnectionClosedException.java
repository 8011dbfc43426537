package io.qwp.client.error;

import org.jspecify.annotations.Nullable;

/** An established connection has ended. */
public class ConnectionClosedException extends QwpException {
  /** The close code of a connection that ended with no close frame. */
  public static final int NO_CLOSE_FRAME = 1006;

  private static final long serialVersionUID = 1L;

  /** What ended the connection. */
  public enum Reason {
    /** The server sent a close frame. */
    CLOSED_BY_PEER,
    /** This client closed or aborted it. */
    CLOSED_LOCALLY,
    /** The socket ended or failed with no close frame. */
    LOST,
    /** A message did not drain in time. Whether the server received it is unknown. */
    SEND_TIMEOUT,
    /** The server broke the WebSocket protocol. */
    PROTOCOL
  }

  private final Reason reason;
  private final int closeCode;

  public ConnectionClosedException(
      Reason reason, int closeCode, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
    this.closeCode = closeCode;
  }

  public Reason reason() {
    return reason;
  }

  /** The WebSocket close code, or {@link #NO_CLOSE_FRAME}. */
  public int closeCode() {
    return closeCode;
  }

  /** Whether the close was normal, or announced a shutdown, a restart or an overload. */
  public boolean isOrderly() {
    return closeCode == 1000 || closeCode == 1001 || closeCode == 1012 || closeCode == 1013;
  }

  @Override
  public boolean isRetryable() {
    return reason != Reason.CLOSED_LOCALLY;
  }
}
