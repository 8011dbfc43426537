package io.qwp.server.net;

import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoop;
import io.netty.channel.ServerChannelRecvByteBufAllocator;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.NetUtil;
import io.qwp.server.engine.Engine;
import io.qwp.server.engine.Node;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Accepts connections on loopback. At the connection limit it stops, so new clients hang. */
@SuppressWarnings("FutureReturnValueIgnored") // Closing cannot fail in a way that matters.
public final class Listener implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Listener.class.getName());
  private static final int MAX_REQUEST_HEAD_BYTES = 64 * 1024;

  private final Node node;
  private final Map<String, Route> routes;
  private final @Nullable SslContext tls;
  private final Authenticator authenticator;
  private final ConnectionThreads threads = new ConnectionThreads();
  private final Channel server =
      new NioServerSocketChannel(SelectorProvider.provider(), SocketProtocolFamily.INET);

  /** Touched only by the accepting thread. */
  private int open;

  private Listener(Node node, Map<String, Route> routes, @Nullable SslContext tls) {
    this.node = node;
    this.routes = routes;
    this.tls = tls;
    this.authenticator = new Authenticator(node.settings().authorizations());
  }

  /** Starts to listen; port 0 takes a free one. */
  public static Listener bind(
      int port, Node node, Map<String, Route> routes, @Nullable SslContext tls) throws IOException {
    Listener listener = new Listener(node, routes, tls);
    Channel server = listener.server;
    server.config().setRecvByteBufAllocator(new ServerChannelRecvByteBufAllocator());
    server.pipeline().addLast(listener.new Acceptor());
    listener.threads.borrow().register(server).awaitUninterruptibly();
    ChannelFuture bound =
        server.bind(new InetSocketAddress(NetUtil.LOCALHOST4, port)).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      listener.close();
      throw new IOException(
          "cannot listen on %s:%d (%s); stop what uses the port, or choose another"
              .formatted(Engine.LOOPBACK, port, bound.cause().getMessage()),
          bound.cause());
    }
    return listener;
  }

  public int port() {
    return ((InetSocketAddress) server.localAddress()).getPort();
  }

  @Override
  public void close() {
    server.close().awaitUninterruptibly();
    threads.close();
  }

  private void serve(Channel client) {
    node.counters().acceptedConnections.incrementAndGet();
    client
        .config()
        .setRecvByteBufAllocator(
            new AdaptiveRecvByteBufAllocator(1024, 16 * 1024, 512 * 1024).maxMessagesPerRead(4));
    ChannelPipeline pipeline = client.pipeline();
    long idleMillis = node.settings().idleTimeout().toMillis();
    pipeline.addLast(new IdleStateHandler(0, 0, idleMillis, TimeUnit.MILLISECONDS));
    if (tls != null) {
      pipeline.addLast(tls.newHandler(client.alloc()));
    }
    HttpDecoderConfig limits =
        new HttpDecoderConfig()
            .setMaxInitialLineLength(MAX_REQUEST_HEAD_BYTES)
            .setMaxHeaderSize(MAX_REQUEST_HEAD_BYTES);
    pipeline.addLast(
        new HttpServerCodec(limits), new HttpRouter(node, routes, authenticator), new Closer());
    EventLoop loop = threads.borrow();
    countOpen(1);
    client.closeFuture().addListener(closed -> release(loop));
    loop.register(client);
  }

  private void release(EventLoop loop) {
    threads.giveBack(loop);
    if (server.isOpen()) {
      server.eventLoop().execute(() -> countOpen(-1));
    }
  }

  private void countOpen(int change) {
    open += change;
    server.config().setAutoRead(open < node.settings().connectionLimit());
  }

  private final class Acceptor extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object client) {
      serve((Channel) client);
    }
  }

  /** Drops a connection that is idle or has failed. */
  private static final class Closer extends ChannelInboundHandlerAdapter {
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof IdleStateEvent) {
        context.close();
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      if (!(cause instanceof IOException || cause instanceof DecoderException)) {
        LOG.log(Level.ERROR, "dropping a connection after a fault in the server", cause);
      }
      context.close();
    }
  }
}
