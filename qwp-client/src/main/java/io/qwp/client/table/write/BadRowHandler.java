package io.qwp.client.table.write;

import java.io.Serializable;

/**
 * Receives the rows that cannot be stored, on the writer's thread. A row that fails a value check
 * is reported during its own write, and a row that the server rejects is reported during the
 * commit. A row is reported again if its write or its commit is repeated.
 */
@FunctionalInterface
public interface BadRowHandler extends Serializable {

  /** Returning drops the row. Throwing fails the write. */
  void handle(BadRow row);
}
