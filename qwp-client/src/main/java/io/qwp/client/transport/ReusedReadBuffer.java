package io.qwp.client.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;

/** Reads a socket into one direct buffer again and again. Used on the I/O thread only. */
final class ReusedReadBuffer extends DefaultMaxMessagesRecvByteBufAllocator {
  private final ByteBuf buffer;
  private final int size;
  private boolean released;

  ReusedReadBuffer(ByteBufAllocator allocator, int size) {
    this.buffer = allocator.directBuffer(size, size);
    this.size = size;
  }

  @Override
  public ExtendedHandle newHandle() {
    return new MaxMessageHandle() {
      @Override
      public int guess() {
        return size;
      }

      @Override
      public ByteBuf allocate(ByteBufAllocator allocator) {
        // A decoder keeps the buffer while it holds part of a TLS record or an HTTP header.
        boolean free = !released && buffer.refCnt() == 1;
        return free ? buffer.clear().retain() : allocator.heapBuffer(size);
      }
    };
  }

  void release() {
    if (!released) {
      released = true;
      buffer.release();
    }
  }
}
