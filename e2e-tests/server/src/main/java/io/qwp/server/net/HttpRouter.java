package io.qwp.server.net;

import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.ReferenceCountUtil;
import io.qwp.server.engine.Node;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Upgrades requests for a QWP route, and passes all others to the engine's HTTP server. */
final class HttpRouter extends ChannelInboundHandlerAdapter {
  private final Node node;
  private final Map<String, Route> routes;
  private final Authenticator authenticator;
  private @Nullable HttpForwarder forwarder;
  private @Nullable PendingUpgrade pending;
  private boolean refused;

  private record PendingUpgrade(Route route, Upgrade upgrade) {}

  HttpRouter(Node node, Map<String, Route> routes, Authenticator authenticator) {
    this.node = node;
    this.routes = routes;
    this.authenticator = authenticator;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) throws IOException {
    try {
      if (!refused) {
        read(context, message);
      }
    } catch (Refusal refusal) {
      refused = true;
      context.writeAndFlush(refusal.toResponse()).addListener(ChannelFutureListener.CLOSE);
    } finally {
      ReferenceCountUtil.release(message);
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (forwarder != null) {
      forwarder.followClientPace();
    }
  }

  private void read(ChannelHandlerContext context, Object message) throws Refusal, IOException {
    if (message instanceof HttpRequest request) {
      route(context, request);
    } else if (pending != null) {
      if (message instanceof LastHttpContent) {
        upgrade(context, pending);
      }
    } else if (forwarder != null) {
      forwarder.forwardContent(ReferenceCountUtil.retain(message));
    }
  }

  private void route(ChannelHandlerContext context, HttpRequest request)
      throws Refusal, IOException {
    if (request.decoderResult().isFailure()) {
      throw Refusal.badRequest("malformed HTTP request");
    }
    String path = new QueryStringDecoder(request.uri()).rawPath();
    String cookie = path.equals("/ping") ? null : authenticator.admit(request);
    Route route = routes.get(path);
    if (route != null) {
      pending = new PendingUpgrade(route, new Upgrade(request));
      return;
    }
    if (path.equals("/") || path.equals("/index.html")) {
      node.engine().unpackConsole();
    }
    if (forwarder == null) {
      forwarder = new HttpForwarder(context.channel(), node.engine().httpPort());
    }
    forwarder.forwardRequest(request, cookie);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
  private void upgrade(ChannelHandlerContext context, PendingUpgrade pending) throws Refusal {
    WebSocket socket = new WebSocket(context.channel());
    Endpoint endpoint = pending.route().accept(pending.upgrade(), socket);
    if (forwarder != null) {
      forwarder.detach();
    }
    WebSocketHandler handler = new WebSocketHandler(node, socket, endpoint);
    context.write(pending.upgrade().response());
    context.pipeline().replace(this, "websocket", handler);
    context.pipeline().remove(HttpServerCodec.class);
    handler.open();
    context.channel().flush();
  }
}
