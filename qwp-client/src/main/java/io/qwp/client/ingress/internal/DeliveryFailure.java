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

  /** What the delivery was doing when it failed. */
  public enum Stage {
    /** No connection could be made. */
    CONNECT,
    /** The server had processed every frame that was sent. */
    IDLE,
    /** The server rejected the symbol dictionary, which is sent first on a new connection. */
    CATCH_UP,
    /** The server rejected a frame, or had not yet processed one. */
    FRAME
  }

  public DeliveryFailure because(QwpException other) {
    return new DeliveryFailure(other, stage, firstFrame, lastFrame, table);
  }

  public static DeliveryFailure toConnect(QwpException cause, long firstFrame) {
    return new DeliveryFailure(cause, Stage.CONNECT, firstFrame, firstFrame, Optional.empty());
  }

  /**
   * Whether the rejection could be caused by a row. The other statuses concern the node or the
   * connection.
   */
  public static boolean mayBlameRows(FrameRejectedException rejection) {
    return rejection.status() != ServerStatus.NOT_WRITABLE
        && rejection.status() != ServerStatus.DICTIONARY_GAP;
  }
}
