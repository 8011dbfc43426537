package io.qwp.client.table.write.internal.link;

import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds a few connections between uses, for a few seconds. Thread-safe. */
final class IdlePool<C> {
  private static final long MAX_IDLE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private record Parked<C>(C connection, long since) {}

  private final Deque<Parked<C>> parked = new ConcurrentLinkedDeque<>();
  private final int capacity;
  private final Consumer<C> closer;

  IdlePool(int capacity, Consumer<C> closer) {
    this.capacity = capacity;
    this.closer = closer;
  }

  void put(C connection) {
    if (parked.size() < capacity) {
      parked.addLast(new Parked<>(connection, System.nanoTime()));
    } else {
      closer.accept(connection);
    }
  }

  @Nullable C take() {
    Parked<C> oldest = parked.pollFirst();
    return oldest == null ? null : oldest.connection;
  }

  boolean isEmpty() {
    return parked.isEmpty();
  }

  /** Closes connections that have been idle too long, but leaves at least {@code keep}. */
  void expire(int keep) {
    for (Parked<C> entry : List.copyOf(parked)) {
      boolean stale = System.nanoTime() - entry.since > MAX_IDLE_NANOS;
      if (stale && parked.size() > keep && parked.remove(entry)) {
        closer.accept(entry.connection);
      }
    }
  }

  void clear() {
    for (C connection = take(); connection != null; connection = take()) {
      closer.accept(connection);
    }
  }
}
