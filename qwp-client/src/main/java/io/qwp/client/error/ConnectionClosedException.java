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
    /**
     * A message could not be written within the send timeout. The server may or may not have
     * received it.
     */
    SEND_TIMEOUT,
    /** The server broke the WebSocket protocol. */
    PROTOCOL
  }

  private final Reason reason;
  private final int closeCode;

  /** Creates the exception. Pass {@link #NO_CLOSE_FRAME} as the code if the peer sent none. */
  public ConnectionClosedException(
      Reason reason, int closeCode, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
    this.closeCode = closeCode;
  }

  /** Returns what ended the connection. */
  public Reason reason() {
    return reason;
  }

  /** Returns the WebSocket close code, or {@link #NO_CLOSE_FRAME}. */
  public int closeCode() {
    return closeCode;
  }

  /**
   * Returns whether the server closed the connection normally, or because of a shutdown, a restart
   * or an overload.
   */
  public boolean isOrderly() {
    return closeCode == 1000 || closeCode == 1001 || closeCode == 1012 || closeCode == 1013;
  }

  @Override
  public boolean isRetryable() {
    return reason != Reason.CLOSED_LOCALLY;
  }
}
