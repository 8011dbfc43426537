package io.qwp.client.transport;

import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.internal.concurrent.Deadline;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes messages from the reading thread to a receiver or a listener. The listener is never called
 * with this object's lock held.
 */
final class Inbox {
  private final int capacity;
  private final Runnable onRoom;
  private final ArrayDeque<Message> messages = new ArrayDeque<>();

  private WebSocket.@Nullable Listener listener;
  private @Nullable ConnectionClosedException end;
  private boolean discarding;

  /** {@code onRoom} runs, on any thread, when the inbox stops being full. */
  Inbox(int capacity, Runnable onRoom) {
    this.capacity = capacity;
    this.onRoom = onRoom;
  }

  /** Takes a message even when full: the bytes of the current read have nowhere else to go. */
  void put(Message message) {
    WebSocket.Listener target;
    synchronized (this) {
      target = listener;
      if (target == null && !discarding) {
        messages.addLast(message);
        notifyAll();
      }
    }
    if (target != null) {
      target.onMessage(message);
    }
  }

  void finish(ConnectionClosedException cause) {
    WebSocket.Listener target;
    synchronized (this) {
      end = cause;
      target = listener;
      notifyAll();
    }
    if (target != null) {
      target.onClosed(cause);
    }
  }

  synchronized boolean isEmpty() {
    return messages.isEmpty();
  }

  synchronized boolean isFull() {
    return messages.size() >= capacity;
  }

  synchronized boolean isDrained() {
    return messages.isEmpty() && (end != null || discarding);
  }

  synchronized boolean hasListener() {
    return listener != null;
  }

  /** Makes waiting receivers check their condition. */
  synchronized void wake() {
    notifyAll();
  }

  /** The next message, or null when the time runs out, the inbox is drained or the wait ends. */
  synchronized @Nullable Message take(Deadline deadline, BooleanSupplier endsWait)
      throws InterruptedException {
    while (messages.isEmpty()
        && !isDrained()
        && !deadline.isExpired()
        && !endsWait.getAsBoolean()) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline.remainingNanos());
    }
    return poll();
  }

  void listen(WebSocket.Listener target) {
    while (true) {
      Message next;
      ConnectionClosedException cause;
      synchronized (this) {
        next = poll();
        cause = end;
        if (next == null) {
          listener = target;
        }
      }
      if (next == null) {
        if (cause != null) {
          target.onClosed(cause);
        }
        return;
      }
      target.onMessage(next);
    }
  }

  /** Drops what no receiver will ask for. A listener still hears everything. */
  synchronized void discard() {
    discarding = true;
    messages.clear();
    notifyAll();
    onRoom.run();
  }

  synchronized @Nullable Message poll() {
    Message next = messages.pollFirst();
    if (next != null && messages.size() == capacity - 1) {
      onRoom.run();
    }
    return next;
  }
}
