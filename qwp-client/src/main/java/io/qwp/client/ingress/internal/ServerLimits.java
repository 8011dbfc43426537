package io.qwp.client.ingress.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.transport.Negotiated;
import java.util.OptionalLong;

/**
 * The limits and features of a connection.
 *
 * @param maxFrameBytes the smaller of the server's limit and the client's
 * @param maxUncommittedRows the row count at which the server commits a table by itself
 * @param rollback whether the server supports the rollback frame
 * @param durableAcks whether durable acknowledgements were both requested and granted
 */
public record ServerLimits(
    int maxFrameBytes, long maxUncommittedRows, boolean rollback, boolean durableAcks) {
  /** The server's default receive buffer, less the longest WebSocket header. */
  private static final int DEFAULT_FRAME_BYTES = (2 << 20) - 14;

  private static final long DEFAULT_UNCOMMITTED_ROWS = 1_000_000;

  /**
   * The limits to assume before any server has answered. A replay adapts the frames if the real
   * limits are lower.
   */
  public static ServerLimits assumed(QwpConfig config) {
    return new ServerLimits(
        frameBytes(DEFAULT_FRAME_BYTES, config),
        rowCap(OptionalLong.empty(), config),
        true,
        config.get(Keys.REQUEST_DURABLE_ACK));
  }

  public static ServerLimits of(Negotiated negotiated, QwpConfig config) {
    return new ServerLimits(
        frameBytes(negotiated.maxBatchBytes().orElse(DEFAULT_FRAME_BYTES), config),
        rowCap(negotiated.maxUncommittedRows(), config),
        negotiated.rollback(),
        negotiated.durableAck() && config.get(Keys.REQUEST_DURABLE_ACK));
  }

  public ServerLimits withRowCap(long rows) {
    return new ServerLimits(maxFrameBytes, rows, rollback, durableAcks);
  }

  private static long rowCap(OptionalLong serverCap, QwpConfig config) {
    return config
        .find(Keys.MAX_UNCOMMITTED_ROWS)
        .map(rows -> Math.min(rows, serverCap.orElse(rows)))
        .orElse(serverCap.orElse(DEFAULT_UNCOMMITTED_ROWS));
  }

  private static int frameBytes(int serverCap, QwpConfig config) {
    return (int)
        Math.min(serverCap, config.find(Keys.MAX_FRAME_BYTES).orElse((long) Frame.MAX_BYTES));
  }
}
