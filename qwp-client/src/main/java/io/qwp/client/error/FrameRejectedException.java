package io.qwp.client.error;

/**
 * The server refused a frame. It dropped the connection's uncommitted rows and ignores all later
 * frames, so any retry needs a new connection.
 */
public class FrameRejectedException extends QwpException {
  private static final long serialVersionUID = 1L;

  private final int statusCode;
  private final String serverMessage;
  private final long wireSequence;
  private final boolean isFinal;

  public FrameRejectedException(int statusCode, String serverMessage, long wireSequence) {
    super(
        "the server rejected a frame with %s (0x%02X): %s"
            .formatted(ServerStatus.fromCode(statusCode), statusCode, serverMessage));
    this.isFinal = false;
    this.statusCode = statusCode;
    this.serverMessage = serverMessage;
    this.wireSequence = wireSequence;
  }

  FrameRejectedException(String message, FrameRejectedException original) {
    super(message);
    this.isFinal = true;
    this.statusCode = original.statusCode;
    this.serverMessage = original.serverMessage;
    this.wireSequence = original.wireSequence;
  }

  /** The same rejection, once it is known that another try would not help. */
  public FrameRejectedException asFinal() {
    return new FrameRejectedException(causeText(), this);
  }

  public ServerStatus status() {
    return ServerStatus.fromCode(statusCode);
  }

  /** The status byte, which also tells {@link ServerStatus#UNKNOWN} statuses apart. */
  public int statusCode() {
    return statusCode;
  }

  public String serverMessage() {
    return serverMessage;
  }

  /** The frame's number on its connection, counted from 0. */
  public long wireSequence() {
    return wireSequence;
  }

  /** Two permanent faults have no status of their own, and are known by their words. */
  @Override
  public boolean isRetryable() {
    return !isFinal
        && switch (status()) {
          case SCHEMA_MISMATCH, PARSE_ERROR, SECURITY_ERROR -> false;
          default ->
              !serverMessage.startsWith("failed to create table update details")
                  && !serverMessage.startsWith("strict transaction too large");
        };
  }
}
