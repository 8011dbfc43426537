package io.qwp.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.qwp.server.engine.Node;
import io.qwp.server.net.FrameDecoder.Frame;
import io.qwp.server.wire.Memory;

/**
 * Passes frames to an {@link Endpoint}. As in QuestDB, one thread both reads and serves a
 * connection, so nothing is read while the endpoint is working or a reply cannot be sent.
 */
final class WebSocketHandler extends SimpleChannelInboundHandler<ByteBuf> {
  private static final int PROTOCOL_ERROR = 1002;
  private static final int UNSUPPORTED_DATA = 1003;
  private static final int NO_STATUS = 1005;
  private static final int MESSAGE_TOO_BIG = 1009;

  private final Node node;
  private final WebSocket socket;
  private final Endpoint endpoint;
  private final ByteBuf received = Unpooled.directBuffer();
  private boolean opened;
  private boolean serving;
  private boolean endpointClosed;

  WebSocketHandler(Node node, WebSocket socket, Endpoint endpoint) {
    this.node = node;
    this.socket = socket;
    this.endpoint = endpoint;
  }

  void open() {
    opened = true;
    endpoint.onOpen();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
    if (!opened) {
      // These bytes came with the request, before the client could have seen the 101.
      socket.drop();
    } else if (socket.isOpen()) {
      received.writeBytes(bytes);
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    serve(context);
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (context.channel().isWritable()) {
      // This event can fire from within a send.
      context.executor().execute(() -> serve(context));
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    closeEndpoint();
    received.release();
  }

  private void serve(ChannelHandlerContext context) {
    if (!opened || serving || !socket.isOpen()) {
      return;
    }
    serving = true;
    try {
      endpoint.onWritable();
      dispatchReceived();
    } catch (RuntimeException e) {
      context.fireExceptionCaught(e);
    } finally {
      serving = false;
    }
    if (!socket.isOpen()) {
      closeEndpoint();
    }
    context.channel().config().setAutoRead(socket.isWritable() || !socket.isOpen());
  }

  private void dispatchReceived() {
    while (socket.isOpen() && socket.isWritable()) {
      Frame frame = FrameDecoder.next(received, node.settings().maxFrameBytes());
      if (frame == null) {
        break;
      }
      endpoint.onTraffic();
      dispatch(frame);
    }
    if (socket.isOpen()) {
      endpoint.sendOwed();
      received.discardReadBytes();
    }
  }

  private void dispatch(Frame frame) {
    switch (frame.opcode()) {
      case FrameDecoder.BINARY -> {
        if (frame.isFinal()) {
          endpoint.onMessage(frame.address(), frame.length());
        } else {
          endpoint.onUnsupportedFrame(PROTOCOL_ERROR);
        }
      }
      case FrameDecoder.CONTINUATION -> endpoint.onUnsupportedFrame(PROTOCOL_ERROR);
      case FrameDecoder.TEXT -> endpoint.onUnsupportedFrame(UNSUPPORTED_DATA);
      case FrameDecoder.PING -> {
        node.counters().pings.incrementAndGet();
        endpoint.sendOwed();
        socket.pong(frame.address(), frame.length());
      }
      case FrameDecoder.PONG -> {}
      case FrameDecoder.CLOSE -> close(endpoint.closeCodeFor(closeCode(frame)));
      case FrameDecoder.TOO_LARGE -> close(MESSAGE_TOO_BIG);
      default -> socket.drop();
    }
  }

  private static int closeCode(Frame frame) {
    return frame.length() == 0
        ? NO_STATUS
        : Short.toUnsignedInt(Short.reverseBytes(Memory.getShort(frame.address())));
  }

  private void close(int code) {
    endpoint.sendOwed();
    closeEndpoint();
    socket.close(code);
  }

  private void closeEndpoint() {
    if (!endpointClosed) {
      endpointClosed = true;
      endpoint.onClosed();
    }
  }
}
