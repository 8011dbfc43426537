package io.qwp.client.table.value.internal;

/** Tells a {@link DocumentWriter} the parts of an engine's map, list or variant. */
@FunctionalInterface
public interface DocumentWalker<V> {
  /** Throws {@link IllegalArgumentException} if the value cannot be stored. */
  void walk(V value, DocumentWriter out);
}
