package io.qwp.client.transport;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * What the server confirmed for one connection. Another connection may get other terms.
 *
 * @param maxBatchBytes the largest message that the server takes
 * @param maxUncommittedRows the count of one table's open rows at which the server commits them
 * @param rollback whether the server obeys the rollback frame
 * @param durableAck whether durable acknowledgements were both requested and granted
 * @param contentEncoding how results are compressed, such as {@code zstd;level=1}
 */
public record Negotiated(
    OptionalInt maxBatchBytes,
    OptionalLong maxUncommittedRows,
    boolean rollback,
    boolean durableAck,
    Optional<String> contentEncoding) {
  /** The terms of a server that confirms nothing. */
  public static final Negotiated NOTHING =
      new Negotiated(OptionalInt.empty(), OptionalLong.empty(), false, false, Optional.empty());
}
