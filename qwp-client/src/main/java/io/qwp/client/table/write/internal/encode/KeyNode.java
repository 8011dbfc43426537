package io.qwp.client.table.write.internal.encode;

import io.qwp.client.internal.values.Names;
import io.qwp.client.table.value.internal.FlatFields;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node in the tree of keys that documents have had. Documents tend to repeat their keys in the
 * same order, so each node remembers its successor, and most keys are found with one comparison.
 */
final class KeyNode {
  /** Keys that never get a column, as in bad rows, must not fill the heap. */
  private static final int MAX_NODES = 20_000;

  final String column;
  ExpandedColumns.@Nullable Cell cell;

  private final KeyNode root;
  private final String key;
  private final byte[] utf8;
  private final Map<String, KeyNode> children = new HashMap<>();
  private @Nullable KeyNode firstChild;
  private @Nullable KeyNode successor;
  private @Nullable KeyNode lastChild;
  private int nodesInTree;

  /** The root, which stands for the expanded field. */
  KeyNode(String field) {
    root = this;
    key = field;
    utf8 = new byte[0];
    column = field;
  }

  private KeyNode(KeyNode parent, String key) {
    root = parent.root;
    this.key = key;
    utf8 = key.getBytes(StandardCharsets.UTF_8);
    column = FlatFields.columnName(List.of(parent.column, key));
  }

  boolean isOvergrown() {
    return nodesInTree > MAX_NODES;
  }

  /** An object starts under this key. */
  void beginObject() {
    lastChild = null;
  }

  KeyNode child(String name) {
    KeyNode expected = expected();
    lastChild = expected != null && expected.key.equals(name) ? expected : lookUp(name);
    return lastChild;
  }

  KeyNode child(byte[] name, int offset, int length) {
    KeyNode expected = expected();
    lastChild =
        expected != null
                && Arrays.equals(
                    expected.utf8, 0, expected.utf8.length, name, offset, offset + length)
            ? expected
            : lookUp(new String(name, offset, length, StandardCharsets.UTF_8));
    return lastChild;
  }

  private @Nullable KeyNode expected() {
    return lastChild == null ? firstChild : lastChild.successor;
  }

  private KeyNode lookUp(String name) {
    KeyNode child = children.get(name);
    if (child == null) {
      if (name.isEmpty()) {
        throw new IllegalArgumentException("a key is empty");
      }
      child = new KeyNode(this, name);
      if (child.column.length() > Names.MAX_BYTES) {
        Names.checkColumn(child.column);
      }
      children.put(name, child);
      root.nodesInTree++;
    }
    if (lastChild == null) {
      firstChild = child;
    } else {
      lastChild.successor = child;
    }
    return child;
  }
}
