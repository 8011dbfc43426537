package io.qwp.server.net;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.qwp.server.engine.Engine;
import org.jspecify.annotations.Nullable;

/** Relays one client's HTTP requests to the engine. Runs on that client's thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class HttpForwarder {
  private final Channel client;
  private final ChannelFuture connected;
  private @Nullable String cookie;
  private boolean detached;

  HttpForwarder(Channel client, int enginePort) {
    this.client = client;
    connected =
        new Bootstrap()
            .group(client.eventLoop())
            .channel(NioSocketChannel.class)
            .handler(new Responses())
            .connect(Engine.LOOPBACK, enginePort);
    connected.channel().pipeline().addFirst(new HttpClientCodec());
    connected.channel().closeFuture().addListener(closed -> closeClient());
    client.closeFuture().addListener(closed -> detach());
  }

  /** Sends a request's head. The cookie, if any, is set by the response. */
  void forwardRequest(HttpRequest request, @Nullable String setCookie) {
    cookie = setCookie;
    request.headers().remove("Authorization").remove("Cookie");
    forwardContent(request);
  }

  void forwardContent(Object message) {
    connected.addListener(done -> connected.channel().writeAndFlush(message));
  }

  void followClientPace() {
    connected.channel().config().setAutoRead(client.isWritable());
  }

  /** Closes the engine's side only. */
  void detach() {
    detached = true;
    connected.channel().close();
  }

  private void closeClient() {
    if (!detached) {
      client.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }
  }

  private final class Responses extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (cookie != null && message instanceof HttpResponse response) {
        response.headers().add("Set-Cookie", cookie);
      }
      client.write(message);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
      client.flush();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      client.config().setAutoRead(context.channel().isWritable());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
