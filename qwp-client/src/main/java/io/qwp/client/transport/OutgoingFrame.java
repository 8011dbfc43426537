package io.qwp.client.transport;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * One whole WebSocket frame over its sender's array. It is masked a chunk at a time while the
 * sender waits.
 */
final class OutgoingFrame {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int MAX_HEADER_BYTES = 14;

  private final int opcode;
  private final byte[] array;
  private final int start;
  private final int end;
  private final int maskKey = ThreadLocalRandom.current().nextInt();
  private final CountDownLatch settled = new CountDownLatch(1);

  private int position;
  private boolean started;
  private int sentBytes;
  private volatile boolean written;
  private volatile boolean abandoned;

  OutgoingFrame(int opcode, byte[] array, int offset, int length) {
    this.opcode = opcode;
    this.array = array;
    this.start = offset;
    this.position = offset;
    this.end = offset + length;
  }

  static OutgoingFrame control(int opcode, byte[] payload) {
    return new OutgoingFrame(opcode, payload, 0, payload.length);
  }

  /** Writes the frame's next bytes from the start of a little-endian buffer; returns how many. */
  int fill(ByteBuffer chunk) {
    chunk.clear();
    if (!started) {
      started = true;
      putHeader(chunk, end - position);
    }
    // Every chunk but the last holds whole words, so that each starts at the mask's first byte.
    int count = Math.min(end - position, chunk.remaining() & -Long.BYTES);
    mask(array, position, chunk, chunk.position(), count, maskKey);
    position += count;
    return chunk.position() + count;
  }

  boolean fitsIn(ByteBuffer chunk) {
    return end - start <= chunk.capacity() - MAX_HEADER_BYTES - Long.BYTES;
  }

  /**
   * Starts again after a partial write. The frame must fit the next chunk whole, as it did the
   * last.
   */
  void resumeAfter(int bytes) {
    started = false;
    position = start;
    sentBytes = bytes;
  }

  /** How many bytes of its chunk must not be written again. */
  int sentBytes() {
    return sentBytes;
  }

  boolean isFilled() {
    return started && position == end;
  }

  boolean isUnsentPong() {
    return opcode == Opcode.PONG && !started && sentBytes == 0;
  }

  void settle(boolean wasWritten) {
    written = wasWritten;
    settled.countDown();
  }

  boolean awaitSettled(long timeoutMillis) throws InterruptedException {
    return settled.await(timeoutMillis, TimeUnit.MILLISECONDS);
  }

  boolean isWritten() {
    return written;
  }

  /** The sender takes its array back. Nothing read from it after this may reach the socket. */
  void abandon() {
    abandoned = true;
  }

  boolean isAbandoned() {
    return abandoned;
  }

  private void putHeader(ByteBuffer chunk, int length) {
    chunk.put((byte) (0x80 | opcode));
    if (length < 126) {
      chunk.put((byte) (0x80 | length));
    } else if (length <= 0xFFFF) {
      chunk.put((byte) (0x80 | 126)).putShort(Short.reverseBytes((short) length));
    } else {
      chunk.put((byte) (0x80 | 127)).putLong(Long.reverseBytes(length));
    }
    chunk.putInt(maskKey);
  }

  private static void mask(
      byte[] from, int fromIndex, ByteBuffer to, int toIndex, int count, int key) {
    long wide = ((long) key << 32) | Integer.toUnsignedLong(key);
    int wholeWords = count & -Long.BYTES;
    for (int i = 0; i < wholeWords; i += Long.BYTES) {
      to.putLong(toIndex + i, (long) WORDS.get(from, fromIndex + i) ^ wide);
    }
    for (int i = wholeWords; i < count; i++) {
      to.put(toIndex + i, (byte) (from[fromIndex + i] ^ (key >>> (8 * (i & 3)))));
    }
  }
}
