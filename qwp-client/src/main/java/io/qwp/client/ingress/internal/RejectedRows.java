package io.qwp.client.ingress.internal;

import io.qwp.client.codec.internal.messages.TableBlock;

/**
 * Rejected rows that will not be sent again. They are read from their source as they are visited,
 * so they need not fit in memory. The object is valid only during the call that receives it.
 */
public interface RejectedRows {
  /** Receives the rows of a block from {@code from} up to {@code to}, which share a reason. */
  interface Visitor {
    void visit(TableBlock block, int from, int to, String reason);
  }

  void forEach(Visitor visitor);
}
