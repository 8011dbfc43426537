package io.qwp.client.table.write;

import io.qwp.client.internal.Internal;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.value.internal.FlatFields;
import java.io.Serializable;
import java.util.List;

/** Turns elements into rows. Each writer has its own copy and calls it from one thread. */
public interface RowSerializer<T> extends Serializable {

  /** The fields of every row, each with the type that a new column for it gets. */
  List<Column> fields();

  /**
   * The same fields, with their nesting and representation where the engine's schema gives those.
   */
  @Internal
  default FlatFields flatFields() {
    return FlatFields.of(fields());
  }

  /** Puts the element's values. It may be called more than once for one element. */
  void serialize(T element, RowWriter row);
}
