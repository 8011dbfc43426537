package io.qwp.client.error;

/**
 * The server rejected a frame. It has discarded the connection's uncommitted rows and ignores all
 * later frames, so a retry needs a new connection.
 */
public class FrameRejectedException extends QwpException {
  private static final long serialVersionUID = 1L;

  private final int statusCode;
  private final String serverMessage;
  private final long wireSequence;
  private final boolean isFinal;

  /**
   * Creates the exception from the status byte, the text and the frame number of the server's
   * reply.
   */
  public FrameRejectedException(int statusCode, String serverMessage, long wireSequence) {
    super(
        "the server rejected a batch of rows with %s (0x%02X): %s"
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

  /** Returns a copy that is not retryable, for a rejection that has proved to be permanent. */
  public FrameRejectedException asFinal() {
    return new FrameRejectedException(causeText(), this);
  }

  /**
   * Returns the server's status, or {@link ServerStatus#UNKNOWN} for a code that is new to this
   * client.
   */
  public ServerStatus status() {
    return ServerStatus.fromCode(statusCode);
  }

  /**
   * Returns the raw status byte, which identifies a status that is {@link ServerStatus#UNKNOWN} to
   * this client.
   */
  public int statusCode() {
    return statusCode;
  }

  /** Returns the server's own words, without what this client adds to the message. */
  public String serverMessage() {
    return serverMessage;
  }

  /** Returns the rejected frame's number on its connection, counted from 0. */
  public long wireSequence() {
    return wireSequence;
  }

  /**
   * Returns whether the status is a transient one. Two permanent errors share a transient status,
   * and are recognized by their message.
   */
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
