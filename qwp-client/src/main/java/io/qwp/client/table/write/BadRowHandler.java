package io.qwp.client.table.write;

import java.io.Serializable;

/**
 * Takes the rows that cannot be stored, on the writer's thread. A row that fails a value check
 * comes during its own write, and one that the server rejects comes during the commit. A row comes
 * again if its write or its commit is repeated.
 */
@FunctionalInterface
public interface BadRowHandler extends Serializable {

  /** Returning drops the row. Throwing fails the write. */
  void handle(BadRow row);
}
