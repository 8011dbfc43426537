package io.qwp.client.table.write.internal.ledger;

import io.qwp.client.QwpQueryClient;
import java.util.function.Function;

/** Lends a query connection for one piece of work. */
public interface QueryConnections {
  <R> R query(Function<QwpQueryClient, R> work);
}
