package io.qwp.client.ingress.internal;

import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.ServerStatus;
import java.util.Optional;

/**
 * A failed attempt to deliver a source's frames.
 *
 * @param firstFrame the first frame that has to be sent again
 * @param lastFrame the rejected frame, or else the last one that was sent
 * @param table the rejected frame's table, if it has exactly one
 */
public record DeliveryFailure(
    QwpException cause, Stage stage, long firstFrame, long lastFrame, Optional<String> table) {

  /** What was under way. */
  public enum Stage {
    /** No connection could be made. */
    CONNECT,
    /** The server had got past every frame that was sent. */
    IDLE,
    /** The server rejected the symbols that a new connection is given first. */
    CATCH_UP,
    /** The server rejected a frame, or had yet to get past one. */
    FRAME
  }

  public DeliveryFailure because(QwpException other) {
    return new DeliveryFailure(other, stage, firstFrame, lastFrame, table);
  }

  public static DeliveryFailure toConnect(QwpException cause, long firstFrame) {
    return new DeliveryFailure(cause, Stage.CONNECT, firstFrame, firstFrame, Optional.empty());
  }

  /** The other statuses are about the node or the connection. */
  public static boolean mayBlameRows(FrameRejectedException rejection) {
    return rejection.status() != ServerStatus.NOT_WRITABLE
        && rejection.status() != ServerStatus.DICTIONARY_GAP;
  }
}
