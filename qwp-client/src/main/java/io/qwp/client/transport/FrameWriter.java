package io.qwp.client.transport;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.concurrent.Future;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;

/**
 * Writes frames in order through one small direct buffer, which is refilled only when the socket
 * has taken all of it. So a message of any size needs no more direct memory, and back-pressure
 * reaches the sender. Used on the I/O thread only.
 */
final class FrameWriter {
  private final Channel channel;
  private final Runnable onFailure;
  private final ByteBuf buffer;
  private final ByteBuffer chunk;
  private final ArrayDeque<OutgoingFrame> frames = new ArrayDeque<>();

  private boolean bufferBusy;
  private boolean closed;

  FrameWriter(Channel channel, int chunkBytes, Runnable onFailure) {
    this.channel = channel;
    this.onFailure = onFailure;
    this.buffer = channel.alloc().directBuffer(chunkBytes, chunkBytes);
    this.chunk = buffer.nioBuffer(0, chunkBytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  void add(OutgoingFrame frame) {
    if (closed) {
      frame.settle(false);
      return;
    }
    if (frame.isUnsentPong()) {
      // Only the latest ping needs an answer, so a peer that pings and never reads costs nothing.
      frames.removeIf(OutgoingFrame::isUnsentPong);
    }
    frames.addLast(frame);
    writeWhileAccepted();
  }

  /** Fails the frames that are left and frees the buffer. */
  void close() {
    if (!closed) {
      closed = true;
      buffer.release();
      frames.forEach(frame -> frame.settle(false));
      frames.clear();
    }
  }

  private void writeWhileAccepted() {
    while (!bufferBusy && !frames.isEmpty()) {
      OutgoingFrame frame = frames.getFirst();
      int length = frame.fill(chunk);
      bufferBusy = true;
      if (frame.isAbandoned()) {
        return;
      }
      ChannelFuture write =
          channel.writeAndFlush(buffer.setIndex(frame.sentBytes(), length).retain());
      if (write.isDone()) {
        afterWrite(frame, write);
      } else {
        Link.whenDone(
            write,
            () -> {
              afterWrite(frame, write);
              writeWhileAccepted();
            });
      }
    }
  }

  private void afterWrite(OutgoingFrame frame, Future<?> write) {
    if (!write.isSuccess()) {
      onFailure.run();
      return;
    }
    bufferBusy = false;
    if (frame.isFilled() && frames.remove(frame)) {
      frame.settle(true);
    }
  }
}
