package io.qwp.client.transport;

import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.internal.concurrent.Deadline;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds a connection's received messages, and lets the threads that wait for them take turns at
 * reading the socket. While one thread reads, the others wait here and check their conditions after
 * each read. Listeners and conditions run under this object's lock.
 */
final class Inbox {
  /** The socket. Only one thread at a time reads it. */
  interface Reader {
    /** Waits for bytes until the deadline, reads once, and returns whether there may be more. */
    boolean read(Deadline deadline);

    void wake();
  }

  /** A socket that was read this recently is taken to be up to date. */
  private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /** Keeps a server that never stops sending from holding a thread in {@link #catchUp}. */
  private static final int MAX_CATCH_UP_READS = 256;

  private static final Deadline NOW = Deadline.afterMillis(0);

  private final int capacity;
  private final Reader reader;
  private final ArrayDeque<Message> messages = new ArrayDeque<>();
  private WebSocket.@Nullable Listener listener;
  private @Nullable ConnectionClosedException end;
  private boolean discarding;
  private @Nullable Thread reading;
  private volatile long lastReadNanos = System.nanoTime();

  /** {@link #catchUp} stops reading while {@code capacity} messages wait. */
  Inbox(int capacity, Reader reader) {
    this.capacity = capacity;
    this.reader = reader;
  }

  /** Reads until the condition holds, or returns false. It reads once even if no time is left. */
  boolean await(BooleanSupplier condition, Deadline deadline) throws InterruptedException {
    boolean tried = false;
    while (true) {
      synchronized (this) {
        if (condition.getAsBoolean()) {
          return true;
        }
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        if (tried && deadline.isExpired()) {
          return false;
        }
        tried = true;
        if (!takeTurn()) {
          TimeUnit.NANOSECONDS.timedWait(this, deadline.remainingNanos());
          continue;
        }
      }
      readAndEndTurn(deadline);
    }
  }

  /** Reads what has arrived without waiting, unless another thread reads or has just done so. */
  void catchUp() {
    boolean more = System.nanoTime() - lastReadNanos > FRESH_NANOS;
    for (int i = 0; more && i < MAX_CATCH_UP_READS; i++) {
      synchronized (this) {
        if (messages.size() >= capacity || !takeTurn()) {
          return;
        }
      }
      more = readAndEndTurn(NOW);
    }
  }

  /** Makes every waiting thread check its condition. */
  synchronized void wake() {
    notifyAll();
    if (reading != null && reading != Thread.currentThread() && end == null) {
      reader.wake();
    }
  }

  /** Accepts a message even if the inbox is full, as its bytes have already been read. */
  synchronized void put(Message message) {
    if (end != null) {
      return;
    }
    if (listener != null) {
      listener.onMessage(message);
    } else if (!discarding) {
      messages.addLast(message);
    }
  }

  /** Records that no more messages will come. Only the first call counts. */
  synchronized void finish(ConnectionClosedException cause) {
    if (end == null) {
      end = cause;
      notifyAll();
      if (listener != null) {
        listener.onClosed(cause);
      }
    }
  }

  synchronized void listen(WebSocket.Listener target) {
    listener = target;
    while (!messages.isEmpty()) {
      target.onMessage(messages.removeFirst());
    }
    if (end != null) {
      target.onClosed(end);
    }
  }

  /** Drops the waiting messages and all later ones. A listener still receives everything. */
  synchronized void discard() {
    discarding = true;
    messages.clear();
    wake();
  }

  synchronized @Nullable Message poll() {
    return messages.pollFirst();
  }

  synchronized boolean isFinished() {
    return end != null;
  }

  /** Whether there is a message, or there will never be another. */
  synchronized boolean isReady() {
    return !messages.isEmpty() || isDrained();
  }

  synchronized boolean isDrained() {
    return messages.isEmpty() && (end != null || discarding);
  }

  private boolean takeTurn() {
    if (reading != null || end != null) {
      return false;
    }
    reading = Thread.currentThread();
    return true;
  }

  private boolean readAndEndTurn(Deadline deadline) {
    try {
      return reader.read(deadline);
    } finally {
      lastReadNanos = System.nanoTime();
      synchronized (this) {
        reading = null;
        notifyAll();
      }
    }
  }
}
