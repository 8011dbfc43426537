package io.qwp.client.ingress.internal;

import io.qwp.client.codec.internal.messages.TableBlock;

/**
 * Rows that will not be sent again. They are read from their source when they are visited, so any
 * number of them fits in memory, and only the call that is given this object may visit them.
 */
public interface RejectedRows {
  /** Receives the rows of a block from {@code from} up to {@code to}, which share a reason. */
  interface Visitor {
    void visit(TableBlock block, int from, int to, String reason);
  }

  void forEach(Visitor visitor);
}
