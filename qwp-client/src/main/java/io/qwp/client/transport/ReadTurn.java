package io.qwp.client.transport;

import io.qwp.client.internal.concurrent.Deadline;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Says who reads a socket. While answers are small and soon asked for, the I/O thread lends the
 * turn to the receiver, which spares each round trip a thread's wake-up. It takes the turn back for
 * a large answer, for the socket's end, and when the receiver stays away.
 */
final class ReadTurn {
  private static final long ABSENCE_MILLIS = 10;

  /** Where a receiver's reads go, on its thread. */
  interface Sink {
    /** Whether a receiver has nothing to return yet. */
    boolean isAwaited();

    void onBytes(ByteBuffer bytes);

    void onFailure(Throwable cause);
  }

  private enum Holder {
    IO_THREAD,
    /** Lent, and not used since the I/O thread last looked. */
    ABSENT_RECEIVER,
    RECENT_RECEIVER,
    READING_RECEIVER
  }

  private final SocketChannel socket;
  private final IoThread io;
  private final Sink sink;
  private final Runnable onChange;
  private final AtomicReference<Holder> holder = new AtomicReference<>(Holder.IO_THREAD);
  private final ByteBuffer buffer = ByteBuffer.allocate(Route.SMALL_BUFFER_BYTES);
  private volatile @Nullable Selector selector;
  private boolean watching;

  /**
   * Starts with the I/O thread.
   *
   * @param onChange runs on the I/O thread when that has lent the turn or got it back
   */
  ReadTurn(SocketChannel socket, IoThread io, Sink sink, Runnable onChange) {
    this.socket = socket;
    this.io = io;
    this.sink = sink;
    this.onChange = onChange;
  }

  boolean isLent() {
    return holder.get() != Holder.IO_THREAD;
  }

  /** Whether a call of {@link #read} would get the turn. */
  boolean isFree() {
    return isFree(holder.get());
  }

  /** For the I/O thread, after it has read so many bytes. */
  void lendIfSmall(long bytesRead) {
    if (bytesRead < buffer.capacity() && !isLent() && hasSelector()) {
      holder.set(Holder.RECENT_RECEIVER);
      onChange.run();
      if (!watching) {
        watch();
      }
    }
  }

  /** Takes the turn back, unless a receiver is reading. For the I/O thread. */
  void reclaim() {
    if (take(Holder.IO_THREAD)) {
      onChange.run();
    }
  }

  /** Waits for bytes and passes them on, if the turn is free. An interrupt ends the wait. */
  void read(Deadline deadline) {
    Selector readable = selector;
    if (readable == null || !take(Holder.READING_RECEIVER)) {
      return;
    }
    boolean keep = false;
    try {
      // The I/O thread may have had the turn since the receiver last looked.
      keep = !sink.isAwaited() || readSmall(readable, deadline);
    } catch (IOException | ClosedSelectorException e) {
      sink.onFailure(e);
    } finally {
      holder.set(keep ? Holder.RECENT_RECEIVER : Holder.IO_THREAD);
      if (!keep) {
        io.execute(onChange);
      }
    }
  }

  /** Makes a reading receiver return. */
  void wake() {
    Selector opened = selector;
    if (opened != null) {
      opened.wakeup();
    }
  }

  /** Wakes a reading receiver. The kernel's socket stays open while a selector knows it. */
  void close() throws IOException {
    Selector opened = selector;
    if (opened != null) {
      opened.close();
    }
  }

  /** Returns false at the socket's end, or if more may be waiting than the buffer took. */
  private boolean readSmall(Selector readable, Deadline deadline) throws IOException {
    readable.select(key -> {}, Math.max(1, deadline.remainingMillis()));
    int count = socket.read(buffer.clear());
    sink.onBytes(buffer.flip());
    return count >= 0 && count < buffer.capacity();
  }

  private static boolean isFree(@Nullable Holder current) {
    return current == Holder.ABSENT_RECEIVER || current == Holder.RECENT_RECEIVER;
  }

  private boolean take(Holder taker) {
    return isFree(holder.getAndUpdate(current -> isFree(current) ? taker : current));
  }

  private void watch() {
    watching = isLent();
    if (watching) {
      io.schedule(this::checkOnReceiver, ABSENCE_MILLIS);
    }
  }

  private void checkOnReceiver() {
    if (holder.compareAndSet(Holder.ABSENT_RECEIVER, Holder.IO_THREAD)) {
      onChange.run();
    }
    holder.compareAndSet(Holder.RECENT_RECEIVER, Holder.ABSENT_RECEIVER);
    watch();
  }

  private boolean hasSelector() {
    try {
      if (selector == null) {
        selector = Selector.open();
      }
      socket.register(selector, SelectionKey.OP_READ);
      return true;
    } catch (IOException | ClosedSelectorException e) {
      // The socket has ended, or the process is out of descriptors. The I/O thread copes with both.
      return false;
    }
  }
}
