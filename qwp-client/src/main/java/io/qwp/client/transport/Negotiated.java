package io.qwp.client.transport;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * The limits and features that the server confirmed for one connection. They may differ on the
 * next.
 *
 * @param maxBatchBytes the largest message that the server accepts
 * @param maxUncommittedRows the number of uncommitted rows at which the server commits a table by
 *     itself
 * @param rollback whether the server supports the rollback frame
 * @param durableAck whether durable acknowledgements were both requested and granted
 * @param contentEncoding how results are compressed, such as {@code zstd;level=1}
 */
public record Negotiated(
    OptionalInt maxBatchBytes,
    OptionalLong maxUncommittedRows,
    boolean rollback,
    boolean durableAck,
    Optional<String> contentEncoding) {
  /** The result for a server that confirms nothing. */
  public static final Negotiated NOTHING =
      new Negotiated(OptionalInt.empty(), OptionalLong.empty(), false, false, Optional.empty());
}
