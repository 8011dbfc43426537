package io.qwp.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.nio.AbstractNioChannel;
import io.netty.channel.socket.SocketChannel;
import io.qwp.server.wire.Memory;
import java.util.concurrent.TimeUnit;

/** The sending side of a connection. Only the connection's own thread uses it. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
public final class WebSocket {
  private static final int LINGER_SECONDS = 5;

  private final Channel channel;
  private boolean closing;

  WebSocket(Channel channel) {
    this.channel = channel;
  }

  /** Returns a new direct buffer for {@link #send}. */
  public ByteBuf buffer() {
    return channel.alloc().directBuffer();
  }

  /** Sends a binary message and releases it. */
  public void send(ByteBuf message) {
    sendFrame(FrameDecoder.BINARY, message);
  }

  /** Sends two binary messages in one write, and releases them. */
  public void send(ByteBuf first, ByteBuf second) {
    channel.write(header(FrameDecoder.BINARY, first));
    channel.write(first);
    send(second);
  }

  /** Returns whether frames are still being exchanged. */
  public boolean isOpen() {
    return !closing && channel.isActive();
  }

  /** Returns whether the peer has taken nearly all that was sent. */
  public boolean isWritable() {
    return channel.isWritable();
  }

  /**
   * Checks whether the client has disconnected while this thread is busy with a query. Any bytes
   * that it reads stay in the receive buffer.
   */
  public boolean peerHasGone() {
    if (channel.isActive()) {
      ((AbstractNioChannel) channel).unsafe().read();
    }
    return !channel.isActive();
  }

  /** Sends CLOSE, half-closes, and discards input until the peer hangs up or time runs out. */
  public void close(int code) {
    closing = true;
    sendFrame(FrameDecoder.CLOSE, buffer().writeShort(code))
        .addListener(sent -> ((SocketChannel) channel).shutdownOutput());
    var linger = channel.eventLoop().schedule(this::drop, LINGER_SECONDS, TimeUnit.SECONDS);
    channel.closeFuture().addListener(closed -> linger.cancel(false));
  }

  /** Closes the TCP connection with no CLOSE frame. */
  public void drop() {
    closing = true;
    channel.close();
  }

  void pong(long payload, int length) {
    ByteBuf copy = buffer();
    Memory.append(copy, payload, length);
    sendFrame(FrameDecoder.PONG, copy);
  }

  private ChannelFuture sendFrame(int opcode, ByteBuf payload) {
    channel.write(header(opcode, payload));
    return channel.writeAndFlush(payload);
  }

  private ByteBuf header(int opcode, ByteBuf payload) {
    int length = payload.readableBytes();
    ByteBuf header = buffer().writeByte(0x80 | opcode);
    if (length < 126) {
      header.writeByte(length);
    } else if (length <= 0xFFFF) {
      header.writeByte(126).writeShort(length);
    } else {
      header.writeByte(127).writeLong(length);
    }
    return header;
  }
}
