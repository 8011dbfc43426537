package io.qwp.client.ingress;

import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.internal.Internal;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A failure in the background, and what the sender did about it.
 *
 * @param firstFrame the first of the frames concerned, or -1 if they are not known
 * @param lastFrame the last of them
 * @param table the rejected frame's table, if it has exactly one
 * @param quarantinePath the file or the directory where a journal has set the rows aside
 */
public record ErrorEvent(
    Category category,
    Policy policy,
    QwpException error,
    long firstFrame,
    long lastFrame,
    Optional<String> table,
    Optional<Path> quarantinePath) {

  /** What went wrong. */
  public enum Category {
    /** The server refused a frame; see {@link #rejection()}. */
    REJECTED,
    /** No server could be reached, or the connection ended. */
    CONNECTION,
    /** One frame failed every time that it was sent. */
    POISON_FRAME,
    /** Rows that were accepted will not be delivered. */
    DATA_LOSS,
    /** A size limit, a disk fault, a malformed reply or a failed send. */
    OTHER
  }

  /** What the sender did. */
  public enum Policy {
    /** It reconnects and sends the frames again. */
    RETRY,
    /** It has stopped, and its calls throw the error. */
    TERMINAL,
    /** It skips the frames and continues. */
    ABANDONED
  }

  /** Creates an event that concerns no particular frame. */
  @Internal
  public static ErrorEvent of(
      Category category, Policy policy, QwpException error, Optional<Path> quarantinePath) {
    return new ErrorEvent(category, policy, error, -1, -1, Optional.empty(), quarantinePath);
  }

  /** The server's status, message and wire sequence, if it rejected a frame. */
  public Optional<FrameRejectedException> rejection() {
    Throwable origin = Reconnector.isPoison(error) ? error.getCause() : error;
    return origin instanceof FrameRejectedException rejected
        ? Optional.of(rejected)
        : Optional.empty();
  }
}
