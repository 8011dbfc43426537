package io.qwp.client.ingress;

import io.qwp.client.codec.internal.messages.IngressReply;
import io.qwp.client.config.DurableAck;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/**
 * Tracks how far one connection's frames are acknowledged. With durable acknowledgements, a frame
 * is acknowledged only when every table transaction in its OK reply is durable, and all earlier
 * frames are acknowledged. Not thread-safe.
 */
final class AckLedger {
  private final DurableAck tier;
  private final Queue<IngressReply.Ok> notYetDurable = new ArrayDeque<>();
  private final Map<String, Long> durableTransactions = new HashMap<>();
  private long answered = -1;
  private long acknowledged = -1;

  AckLedger(DurableAck tier) {
    this.tier = tier;
  }

  /** The last frame that got an OK, durable or not. */
  long answered() {
    return answered;
  }

  long acknowledged() {
    return acknowledged;
  }

  boolean awaitsDurability() {
    return !notYetDurable.isEmpty();
  }

  void record(IngressReply.Ok ok) {
    answered = Math.max(answered, ok.sequence());
    notYetDurable.add(ok);
    advance();
  }

  void record(IngressReply.Durable progress) {
    // If both tiers were requested, a frame is acknowledged only once it is replicated.
    if (progress.replicated() != (tier == DurableAck.LOCAL)) {
      progress
          .transactions()
          .forEach((table, txn) -> durableTransactions.merge(table, txn, Math::max));
      advance();
    }
  }

  private void advance() {
    while (!notYetDurable.isEmpty()
        && (tier == DurableAck.OFF || isDurable(notYetDurable.element()))) {
      acknowledged = Math.max(acknowledged, notYetDurable.remove().sequence());
    }
  }

  private boolean isDurable(IngressReply.Ok ok) {
    return ok.transactions().entrySet().stream()
        .allMatch(
            entry -> entry.getValue() <= durableTransactions.getOrDefault(entry.getKey(), -1L));
  }
}
