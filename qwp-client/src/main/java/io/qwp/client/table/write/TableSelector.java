package io.qwp.client.table.write;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Chooses a table for each element. */
@FunctionalInterface
public interface TableSelector<T> extends Serializable {

  /** The table's name, or null for the default table. */
  @Nullable String tableOf(T element);
}
