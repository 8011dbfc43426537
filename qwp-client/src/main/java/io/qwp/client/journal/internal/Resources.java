package io.qwp.client.journal.internal;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Closes a set of resources in reverse order, unless {@link #handOver} has passed them to a new
 * owner.
 */
public final class Resources implements Closeable {
  private final Deque<Closeable> open = new ArrayDeque<>();

  public <T extends Closeable> T add(T resource) {
    open.push(resource);
    return resource;
  }

  /** Moves everything to a new owner, so that closing this one does nothing. */
  Resources handOver() {
    Resources owner = new Resources();
    owner.open.addAll(open);
    open.clear();
    return owner;
  }

  @Override
  public void close() throws IOException {
    if (!open.isEmpty()) {
      try (this) {
        open.pop().close();
      }
    }
  }
}
