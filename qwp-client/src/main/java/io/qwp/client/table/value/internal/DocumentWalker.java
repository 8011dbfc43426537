package io.qwp.client.table.value.internal;

/** Traverses an engine's map, list or variant, and passes its parts to a {@link DocumentWriter}. */
@FunctionalInterface
public interface DocumentWalker<V> {
  /** Throws {@link IllegalArgumentException} if the value cannot be stored. */
  void walk(V value, DocumentWriter out);
}
