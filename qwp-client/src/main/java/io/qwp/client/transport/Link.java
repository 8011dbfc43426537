package io.qwp.client.transport;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import io.qwp.client.config.Endpoint;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.internal.concurrent.Deadline;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketOption;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * A socket to one endpoint, through any proxy and TLS, with its I/O thread. The connecting thread
 * drives it one phase at a time; Netty's channel is touched only on the I/O thread.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed close leaves nothing to do.
final class Link {
  /** Work for the I/O thread, which ends when it completes {@code result}. */
  interface Step<T> {
    void start(CompletableFuture<T> result) throws Exception;
  }

  static {
    // Netty would register a Flight Recorder listener, which pins its class loader for good. The
    // build relocates this name along with Netty, so no other copy of Netty reads it.
    System.getProperties().putIfAbsent("io.netty.jfr.enabled", "false");
  }

  /** Netty's pooled arenas would keep megabytes of direct memory after the last connection. */
  static final UnpooledByteBufAllocator ALLOCATOR = new UnpooledByteBufAllocator(false, true);

  private static final String LAST_HANDLER = "last";
  private static final int KEEPALIVE_IDLE_SECONDS = 30;
  private static final int KEEPALIVE_INTERVAL_SECONDS = 10;
  private static final int KEEPALIVE_PROBES = 3;

  private final Endpoint endpoint;
  private final IoThread io;
  private @Nullable NioSocketChannel channel;
  private @Nullable SocketChannel socket;
  private boolean bare;
  private @Nullable ReusedReadBuffer readBuffer;
  private CompletableFuture<?> currentStep = new CompletableFuture<>();

  Link(Endpoint endpoint) {
    this.endpoint = endpoint;
    this.io = new IoThread("qwp-io-" + endpoint.authority());
  }

  /** Resolves, connects, and sets up the tunnel and TLS, all before one deadline. */
  void open(@Nullable Tunnel tunnel, @Nullable SSLEngine tls, int readBytes, Deadline deadline) {
    bare = tunnel == null && tls == null;
    InetSocketAddress target = InetSocketAddress.createUnresolved(endpoint.host(), endpoint.port());
    InetSocketAddress firstHop = tunnel == null ? target : tunnel.address();
    List<InetSocketAddress> resolved =
        run(Phase.LOOKUP, deadline, result -> result.complete(resolve(firstHop)));
    if (tunnel == null) {
      connect(resolved, readBytes, deadline);
    } else {
      this.<Boolean>run(
          Phase.PROXY,
          deadline,
          result -> openTunnel(tunnel.newHandler(resolved.get(0)), target, readBytes, result));
    }
    if (tls != null) {
      this.<Boolean>run(Phase.TLS, deadline, result -> startTls(tls, result));
    }
  }

  /**
   * Connects to the first address that accepts, as {@code localhost} may be both ::1 and 127.0.0.1.
   */
  void connect(List<InetSocketAddress> addresses, int readBytes, Deadline deadline) {
    this.<Boolean>run(
        Phase.TCP, deadline, result -> tryEach(addresses, readBytes, deadline, result));
  }

  /** Runs a step on the I/O thread and waits for its result. */
  <T> T run(Phase phase, Deadline deadline, Step<T> step) {
    CompletableFuture<T> result = new CompletableFuture<>();
    if (!io.execute(() -> start(step, result))) {
      result.completeExceptionally(new ClosedChannelException());
    }
    try {
      return result.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("connecting to " + endpoint, e);
    } catch (TimeoutException e) {
      throw phase.timedOut(endpoint);
    } catch (ExecutionException e) {
      throw phase.failed(endpoint, requireNonNull(e.getCause()));
    }
  }

  Endpoint endpoint() {
    return endpoint;
  }

  IoThread io() {
    return io;
  }

  Channel channel() {
    return requireNonNull(channel);
  }

  /** The JDK's socket, unless its bytes must pass through TLS or a proxy's handler. */
  @Nullable SocketChannel bareSocket() {
    return bare ? socket : null;
  }

  /** Puts a handler after those added so far. For the I/O thread. */
  void add(ChannelHandler handler) {
    channel().pipeline().addBefore(LAST_HANDLER, null, handler);
  }

  /** Ends the socket in the ordinary way. For the I/O thread. */
  void close() {
    channel().close();
  }

  /** Resets the socket and waits for the I/O thread to end. For any thread. */
  void abort() {
    io.execute(this::reset);
    io.awaitExit();
  }

  /** Resets the socket. For the I/O thread. */
  void reset() {
    if (channel != null && channel.isOpen()) {
      channel.config().setSoLinger(0);
      // From the first handler, so that TLS does not try to say goodbye.
      channel.pipeline().firstContext().close();
    }
    finish();
  }

  static void whenDone(Future<?> future, Runnable action) {
    future.addListener(done -> action.run());
  }

  private <T> void start(Step<T> step, CompletableFuture<T> result) {
    currentStep = result;
    try {
      if (channel != null && !channel.isOpen()) {
        throw new ClosedChannelException();
      }
      step.start(result);
    } catch (Throwable e) { // The waiting thread must hear of anything, a lack of memory included.
      result.completeExceptionally(e);
    }
  }

  private static List<InetSocketAddress> resolve(InetSocketAddress address) throws Exception {
    return address.isUnresolved()
        ? Stream.of(InetAddress.getAllByName(address.getHostString()))
            .map(host -> new InetSocketAddress(host, address.getPort()))
            .toList()
        : List.of(address);
  }

  private void tryEach(
      List<InetSocketAddress> addresses,
      int readBytes,
      Deadline deadline,
      CompletableFuture<Boolean> result)
      throws IOException {
    Channel attempt = newChannel(readBytes);
    if (addresses.size() == 1) {
      relay(attempt.connect(addresses.get(0)), result);
      return;
    }
    // A silent address must leave time for the others.
    long share = deadline.remainingMillis() / addresses.size();
    attempt.config().setConnectTimeoutMillis((int) Math.min(Math.max(share, 1), Integer.MAX_VALUE));
    Future<?> connected = attempt.connect(addresses.get(0));
    whenDone(
        connected,
        () -> {
          if (connected.isSuccess()
              || io.loop().isShuttingDown()
              || connected.cause() instanceof ClosedChannelException) {
            relay(connected, result);
            return;
          }
          // The thread outlives this socket.
          attempt.pipeline().remove(LAST_HANDLER);
          attempt.close();
          requireNonNull(readBuffer).release();
          channel = null;
          start(
              next -> tryEach(addresses.subList(1, addresses.size()), readBytes, deadline, next),
              result);
        });
  }

  private Channel newChannel(int readBytes) throws IOException {
    readBuffer = new ReusedReadBuffer(ALLOCATOR, readBytes);
    socket = SocketChannel.open();
    NioSocketChannel created = new NioSocketChannel(socket);
    created
        .config()
        .setAllocator(ALLOCATOR)
        .setRecvByteBufAllocator(readBuffer)
        .setKeepAlive(true)
        .setConnectTimeoutMillis(0)
        // After a failed write the server's last words may still be there to read.
        .setAutoClose(false);
    // A busy server answers no ping, but its kernel does. The usual first probe takes two hours.
    probe(created, ExtendedSocketOptions.TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS);
    probe(created, ExtendedSocketOptions.TCP_KEEPINTERVAL, KEEPALIVE_INTERVAL_SECONDS);
    probe(created, ExtendedSocketOptions.TCP_KEEPCOUNT, KEEPALIVE_PROBES);
    created.pipeline().addLast(LAST_HANDLER, new Lifecycle());
    io.loop().register(created);
    channel = created;
    return created;
  }

  /** Netty passes over an option that the platform lacks. */
  private static void probe(Channel channel, SocketOption<Integer> option, int value) {
    channel.config().setOption(NioChannelOption.of(option), value);
  }

  private void openTunnel(
      ProxyHandler proxy,
      InetSocketAddress target,
      int readBytes,
      CompletableFuture<Boolean> result)
      throws IOException {
    Channel created = newChannel(readBytes);
    add(proxy);
    Future<?> connected = created.connect(target);
    whenDone(
        connected, () -> relay(connected.isSuccess() ? proxy.connectFuture() : connected, result));
  }

  private void startTls(SSLEngine engine, CompletableFuture<Boolean> result) {
    SslHandler tls = new SslHandler(engine);
    tls.setHandshakeTimeoutMillis(0);
    tls.setCloseNotifyFlushTimeoutMillis(500);
    add(tls);
    relay(tls.handshakeFuture(), result);
  }

  private static void relay(Future<?> from, CompletableFuture<Boolean> to) {
    whenDone(
        from,
        () -> {
          if (from.isSuccess()) {
            to.complete(true);
          } else {
            to.completeExceptionally(from.cause());
          }
        });
  }

  private void finish() {
    if (readBuffer != null) {
      readBuffer.release();
    }
    io.stop();
  }

  /** Fails the current step when the socket does, and ends the thread with the socket. */
  private final class Lifecycle extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      currentStep.completeExceptionally(cause);
      reset();
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext context) {
      currentStep.completeExceptionally(new ClosedChannelException());
      finish();
    }
  }
}
