package io.qwp.client.transport;

import io.qwp.client.internal.concurrent.Deadline;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Masks WebSocket frames and writes them on the calling thread, one frame at a time. Thread-safe.
 *
 * <p>A message of any size passes through one small buffer, and its sender waits for the socket.
 * Control frames never wait: they are queued, and written by whoever has the writer next.
 */
final class WebSocketWriter {
  private record Control(int opcode, ByteBuffer payload) {}

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int MAX_HEADER_BYTES = 14;

  private final Link link;
  private final ReentrantLock lock = new ReentrantLock();
  private final Queue<Control> controls = new ConcurrentLinkedQueue<>();

  /** Holds masked bytes that the socket has not taken yet. It grows with the messages. */
  private ByteBuffer chunk = ByteBuffer.allocate(1024).flip();

  private int maskKey;

  /** Set after a close frame or a failure in the middle of a frame, which nothing may follow. */
  private boolean closed;

  WebSocketWriter(Link link) {
    this.link = link;
  }

  /** Writes one binary message, after any control frames that are queued. */
  void send(byte[] array, int offset, int length, Deadline deadline)
      throws IOException, InterruptedException {
    if (!lock.tryLock(deadline.remainingNanos(), TimeUnit.NANOSECONDS)) {
      throw new SocketTimeoutException();
    }
    boolean sent = false;
    try {
      do {
        link.writeFully(chunk, deadline);
      } while (stageControl());
      if (closed) {
        throw new ClosedChannelException();
      }
      int done = stageFirstChunk(Opcode.BINARY, array, offset, length);
      link.writeFully(chunk, deadline);
      while (done < length) {
        chunk.clear();
        done += stagePayload(array, offset + done, length - done);
        link.writeFully(chunk, deadline);
      }
      sent = true;
    } finally {
      closed |= !sent;
      lock.unlock();
    }
    if (!controls.isEmpty()) {
      flush();
    }
  }

  /** Queues a control frame, and writes it now if that needs no waiting. */
  void sendControl(int opcode, byte[] payload) {
    if (opcode == Opcode.PONG) {
      // Only the latest ping needs an answer, so a peer that pings and never reads uses no memory.
      controls.removeIf(queued -> queued.opcode() == Opcode.PONG);
    }
    controls.add(new Control(opcode, ByteBuffer.wrap(payload)));
    flush();
  }

  /** Writes queued control frames as far as the socket takes them, unless the writer is busy. */
  void flush() {
    // The loop picks up a frame that another thread queued just before this one unlocked.
    while (lock.tryLock()) {
      try {
        do {
          if (!link.write(chunk)) {
            return;
          }
        } while (stageControl());
      } catch (IOException ignored) {
        // The next read fails too, and finds any last message from the server.
        return;
      } finally {
        lock.unlock();
      }
      if (controls.isEmpty()) {
        return;
      }
    }
  }

  private boolean stageControl() {
    if (closed) {
      controls.clear();
      return false;
    }
    Control next = controls.poll();
    if (next != null) {
      stageFirstChunk(next.opcode(), next.payload().array(), 0, next.payload().limit());
      closed = next.opcode() == Opcode.CLOSE;
    }
    return next != null;
  }

  private int stageFirstChunk(int opcode, byte[] array, int offset, int length) {
    long wanted = Math.min((long) length + MAX_HEADER_BYTES, Link.MAX_TRANSFER_BYTES);
    if (chunk.capacity() < wanted) {
      chunk = ByteBuffer.allocate((int) Math.min(2 * wanted, Link.MAX_TRANSFER_BYTES));
    }
    chunk.clear().put((byte) (0x80 | opcode));
    if (length < 126) {
      chunk.put((byte) (0x80 | length));
    } else if (length <= 0xFFFF) {
      chunk.put((byte) (0x80 | 126)).putShort((short) length);
    } else {
      chunk.put((byte) (0x80 | 127)).putLong(length);
    }
    maskKey = ThreadLocalRandom.current().nextInt();
    chunk.putInt(Integer.reverseBytes(maskKey));
    return stagePayload(array, offset, length);
  }

  /** Masks as much of the payload as fits into the chunk, and returns the number of bytes. */
  private int stagePayload(byte[] array, int offset, int length) {
    // Every chunk but the last holds whole words, so that each starts at the mask's first byte.
    int count = length <= chunk.remaining() ? length : chunk.remaining() & -Long.BYTES;
    byte[] target = chunk.array();
    int start = chunk.position();
    int key = maskKey;
    long wideKey = ((long) key << 32) | Integer.toUnsignedLong(key);
    int wholeWords = count & -Long.BYTES;
    for (int i = 0; i < wholeWords; i += Long.BYTES) {
      WORDS.set(target, start + i, (long) WORDS.get(array, offset + i) ^ wideKey);
    }
    for (int i = wholeWords; i < count; i++) {
      target[start + i] = (byte) (array[offset + i] ^ (key >>> (8 * (i & 3))));
    }
    chunk.position(start + count).flip();
    return count;
  }
}
