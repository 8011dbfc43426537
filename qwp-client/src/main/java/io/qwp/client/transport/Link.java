package io.qwp.client.transport;

import static java.util.Objects.requireNonNull;

import io.qwp.client.config.Endpoint;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.internal.concurrent.Daemons;
import io.qwp.client.internal.concurrent.Deadline;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * The byte stream to one endpoint, through any proxy and TLS. The socket is non-blocking and
 * callers wait in a selector, so every wait has a deadline and can be interrupted.
 *
 * <p>One thread may read while another writes, and any thread may close.
 */
final class Link {
  /** One phase of connecting. */
  interface Step<T> {
    T run() throws IOException, InterruptedException;
  }

  /**
   * The most bytes to pass to one read or write. The JDK copies them through a direct buffer of
   * that size, which it keeps for the calling thread.
   */
  static final int MAX_TRANSFER_BYTES = 128 << 10;

  /**
   * TCP keep-alive settings, by option name because not every platform has them. They detect a dead
   * host within a minute, where the system's default takes two hours.
   */
  private static final Map<String, Integer> KEEPALIVE =
      Map.of("TCP_KEEPIDLE", 30, "TCP_KEEPINTERVAL", 10, "TCP_KEEPCOUNT", 3);

  private final Endpoint endpoint;
  private @Nullable SocketChannel socket;
  private @Nullable Selector readable;
  private @Nullable Selector writable;
  private @Nullable TlsLayer tls;

  Link(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  Endpoint endpoint() {
    return endpoint;
  }

  SocketChannel socket() {
    return requireNonNull(socket);
  }

  /** Resolves the host, connects, and sets up the tunnel and TLS, all before one deadline. */
  void open(@Nullable Tunnel tunnel, @Nullable SSLEngine engine, Deadline deadline) {
    InetSocketAddress firstHop =
        tunnel == null
            ? InetSocketAddress.createUnresolved(endpoint.host(), endpoint.port())
            : tunnel.address();
    List<InetSocketAddress> addresses = run(Phase.LOOKUP, () -> resolve(firstHop, deadline));
    run(tunnel == null ? Phase.TCP : Phase.PROXY, () -> connect(addresses, deadline));
    if (tunnel != null) {
      run(Phase.PROXY, () -> tunnel.open(this, deadline));
    }
    if (engine != null) {
      run(Phase.TLS, () -> startTls(engine, deadline));
    }
  }

  /** Runs a step, and turns its failure into an error that names the phase. */
  <T> T run(Phase phase, Step<T> step) {
    try {
      return step.run();
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("connecting to " + endpoint, e);
    } catch (SocketTimeoutException e) {
      throw phase.timedOut(endpoint);
    } catch (IOException | ProtocolException e) {
      throw phase.failed(endpoint, e);
    }
  }

  /**
   * Connects to the first address that accepts, as {@code localhost} may be both ::1 and 127.0.0.1.
   */
  Link connect(List<InetSocketAddress> addresses, Deadline deadline)
      throws IOException, InterruptedException {
    for (int i = 0; ; i++) {
      int left = addresses.size() - i;
      try {
        // An address that never answers must leave time for the others.
        connect(addresses.get(i), Deadline.afterMillis(deadline.remainingMillis() / left));
        return this;
      } catch (IOException e) {
        reset();
        if (left == 1) {
          throw e;
        }
      }
    }
  }

  /**
   * Reads what has arrived, without waiting. If that leaves room in the buffer, nothing more can be
   * read until the socket is readable again.
   *
   * @return the number of bytes, or -1 at the end of the stream
   */
  int read(ByteBuffer bytes) throws IOException {
    return tls == null ? socket().read(bytes) : tls.read(bytes);
  }

  /** Writes what the socket takes without waiting, and returns whether that was everything. */
  boolean write(ByteBuffer bytes) throws IOException {
    if (tls != null) {
      return tls.write(bytes);
    }
    if (bytes.hasRemaining()) {
      socket().write(bytes);
    }
    return !bytes.hasRemaining();
  }

  /** Waits for one byte. The handshakes read this way so that they take nothing that follows. */
  int readByte(Deadline deadline) throws IOException, InterruptedException {
    ByteBuffer one = ByteBuffer.allocate(1);
    while (one.hasRemaining()) {
      int count = read(one);
      if (count < 0) {
        throw new EOFException("the connection was closed");
      } else if (count == 0) {
        awaitOrTimeOut(readable, deadline);
      }
    }
    return one.get(0) & 0xFF;
  }

  /** Waits until the operating system has taken all of the bytes. */
  void writeFully(ByteBuffer bytes, Deadline deadline) throws IOException, InterruptedException {
    while (!write(bytes)) {
      awaitOrTimeOut(writable, deadline);
    }
  }

  /** Returns when bytes arrive, the deadline passes, or the reader is woken or interrupted. */
  void awaitReadable(Deadline deadline) throws IOException {
    select(readable, deadline);
  }

  void wakeReader() {
    requireNonNull(readable).wakeup();
  }

  /** Closes the socket in the ordinary way, which lets bytes that were already written arrive. */
  void close() {
    if (tls != null) {
      closeQuietly(tls);
    }
    release();
  }

  /** Closes the socket with a TCP reset, which discards bytes that have not been sent yet. */
  void reset() {
    if (socket != null) {
      closeQuietly(() -> socket().setOption(StandardSocketOptions.SO_LINGER, 0));
    }
    release();
  }

  private void connect(InetSocketAddress address, Deadline deadline)
      throws IOException, InterruptedException {
    SocketChannel created = SocketChannel.open();
    socket = created;
    readable = Selector.open();
    writable = Selector.open();
    created.configureBlocking(false);
    created.setOption(StandardSocketOptions.TCP_NODELAY, true);
    created.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
    for (SocketOption<?> option : created.supportedOptions()) {
      if (KEEPALIVE.containsKey(option.name())) {
        set(option, KEEPALIVE.get(option.name()));
      }
    }
    SelectionKey writes = created.register(writable, SelectionKey.OP_CONNECT);
    created.connect(address);
    while (!created.finishConnect()) {
      awaitOrTimeOut(writable, deadline);
    }
    writes.interestOps(SelectionKey.OP_WRITE);
    created.register(readable, SelectionKey.OP_READ);
  }

  private <T> void set(SocketOption<T> option, Object value) throws IOException {
    socket().setOption(option, option.type().cast(value));
  }

  private Link startTls(SSLEngine engine, Deadline deadline)
      throws IOException, InterruptedException {
    TlsLayer layer = new TlsLayer(socket(), engine);
    tls = layer;
    while (!layer.handshake()) {
      awaitOrTimeOut(layer.hasUnsentBytes() ? writable : readable, deadline);
    }
    return this;
  }

  /** A name lookup has no timeout and ignores interrupts, so it runs on a thread of its own. */
  private static List<InetSocketAddress> resolve(InetSocketAddress address, Deadline deadline)
      throws IOException, InterruptedException {
    if (!address.isUnresolved()) {
      return List.of(address);
    }
    FutureTask<InetAddress[]> lookup =
        new FutureTask<>(() -> InetAddress.getAllByName(address.getHostString()));
    Daemons.newThread("qwp-name-lookup", lookup).start();
    try {
      return Stream.of(lookup.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS))
          .map(host -> new InetSocketAddress(host, address.getPort()))
          .toList();
    } catch (TimeoutException e) {
      throw new SocketTimeoutException();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }
  }

  private static void awaitOrTimeOut(@Nullable Selector selector, Deadline deadline)
      throws IOException, InterruptedException {
    if (deadline.isExpired()) {
      throw new SocketTimeoutException();
    }
    select(selector, deadline);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  private static void select(@Nullable Selector selector, Deadline deadline) throws IOException {
    long millis = deadline.remainingMillis();
    try {
      if (millis > 0) {
        requireNonNull(selector).select(key -> {}, millis);
      }
    } catch (ClosedSelectorException e) {
      throw new ClosedChannelException();
    }
  }

  /** Closing the selectors wakes the threads that wait in them. */
  private void release() {
    closeQuietly(socket);
    closeQuietly(readable);
    closeQuietly(writable);
  }

  private static void closeQuietly(@Nullable Closeable resource) {
    try {
      if (resource != null) {
        resource.close();
      }
    } catch (IOException ignored) {
      // The connection is being given up, so there is nothing left to do about it.
    }
  }
}
