package io.qwp.client.transport;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.WritableByteChannel;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Puts the frames of all threads in order. A small one that has none before it is written by its
 * own thread, since waking the I/O thread takes longer than the write. Never waits for the socket.
 */
final class Outbox {
  private final @Nullable WritableByteChannel socket;
  private final Predicate<OutgoingFrame> handOver;
  private final ByteBuffer chunk =
      ByteBuffer.allocate(Route.SMALL_BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);

  private @Nullable OutgoingFrame lastHandedOver;

  /**
   * Starts empty.
   *
   * @param socket does not block; null if all bytes must pass through Netty
   * @param handOver queues a frame for the I/O thread, or returns false if that has ended
   */
  Outbox(@Nullable WritableByteChannel socket, Predicate<OutgoingFrame> handOver) {
    this.socket = socket;
    this.handOver = handOver;
  }

  /** Returns false if the frame will never be settled, because the connection has ended. */
  synchronized boolean add(OutgoingFrame frame) {
    if (lastHandedOver == null || lastHandedOver.isWritten()) {
      lastHandedOver = null;
      if (socket != null && frame.fitsIn(chunk) && writeWhole(frame, socket)) {
        frame.settle(true);
        return true;
      }
    }
    lastHandedOver = frame;
    return handOver.test(frame);
  }

  private boolean writeWhole(OutgoingFrame frame, WritableByteChannel target) {
    int length = frame.fill(chunk);
    int written;
    try {
      written = target.write(chunk.position(0).limit(length));
    } catch (IOException meetsTheIoThreadToo) {
      written = 0;
    }
    if (written < length) {
      frame.resumeAfter(written);
    }
    return written == length;
  }
}
