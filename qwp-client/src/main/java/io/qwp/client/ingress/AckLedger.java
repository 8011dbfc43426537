package io.qwp.client.ingress;

import io.qwp.client.codec.IngressReply;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/**
 * How far one connection's frames are acknowledged. With durable acknowledgements, an OK counts
 * once every transaction that it names is durable and all earlier OKs count. Not thread-safe.
 */
final class AckLedger {
  private final boolean durable;
  private final Queue<IngressReply.Ok> notYetDurable = new ArrayDeque<>();
  private final Map<String, Long> durableTransactions = new HashMap<>();
  private long answered = -1;
  private long acknowledged = -1;

  AckLedger(boolean durable) {
    this.durable = durable;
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
    if (durable) {
      progress
          .transactions()
          .forEach((table, txn) -> durableTransactions.merge(table, txn, Math::max));
      advance();
    }
  }

  private void advance() {
    while (!notYetDurable.isEmpty() && (!durable || isDurable(notYetDurable.element()))) {
      acknowledged = Math.max(acknowledged, notYetDurable.remove().sequence());
    }
  }

  private boolean isDurable(IngressReply.Ok ok) {
    return ok.transactions().entrySet().stream()
        .allMatch(
            entry -> entry.getValue() <= durableTransactions.getOrDefault(entry.getKey(), -1L));
  }
}
