package io.qwp.client.transport;

import static io.qwp.client.error.ConnectionClosedException.NO_CLOSE_FRAME;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.ConnectionClosedException.Reason;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.internal.concurrent.Daemons;
import io.qwp.client.internal.concurrent.Deadline;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A WebSocket over a {@link Link}. A thread that sends writes the socket itself, and a thread that
 * waits for a message reads it, so a round trip involves no other thread.
 *
 * <p>A watcher thread covers the times when nobody calls. It makes the same non-blocking calls ten
 * times a second, which answers the server's pings and notices its close.
 *
 * <p>If the connection ends for several reasons, the first one is reported.
 */
final class NioWebSocket implements WebSocket {
  private static final int NORMAL_CLOSURE = 1000;
  private static final int NO_STATUS = 1005;
  private static final byte[] CLOSE_PAYLOAD = {NORMAL_CLOSURE >> 8, (byte) NORMAL_CLOSURE};
  private static final long WATCH_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long WATCHER_EXIT_MILLIS = 2000;

  private final Link link;
  private final HttpReply upgrade;
  private final long sendTimeoutMillis;
  private final long closeTimeoutMillis;
  private final Predicate<Message> isGreeting;
  private final Runnable onLost;
  private final WebSocketWriter writer;
  private final Inbox inbox;
  private final Thread watcher;

  private volatile @Nullable Message greeting;
  private volatile Negotiated negotiated = Negotiated.NOTHING;
  private volatile @Nullable ConnectionClosedException end;

  /**
   * Takes over a link whose upgrade has succeeded.
   *
   * @param isGreeting picks the messages that belong to the handshake
   * @param onLost runs if the connection breaks, before any caller can learn of that
   */
  NioWebSocket(
      Link link,
      QwpConfig config,
      HttpReply upgrade,
      Predicate<Message> isGreeting,
      Runnable onLost) {
    int readAhead = config.get(Keys.BUFFER_POOL_SIZE);
    this.link = link;
    this.upgrade = upgrade;
    this.isGreeting = isGreeting;
    this.onLost = onLost;
    sendTimeoutMillis = config.get(Keys.SEND_TIMEOUT_MS);
    closeTimeoutMillis = config.get(Keys.CLOSE_HANDSHAKE_TIMEOUT_MS);
    writer = new WebSocketWriter(link);
    inbox = new Inbox(readAhead, new Reads(new SpareArrays(Math.min(readAhead, 64) + 4)));
    watcher = Daemons.newThread("qwp-io-" + link.endpoint().authority(), this::watch);
  }

  /** Waits for the greeting, which an older server does not send. */
  Optional<Message> awaitGreeting(long timeoutMillis) {
    try {
      await(() -> greeting != null || inbox.isReady(), timeoutMillis);
      return Optional.ofNullable(greeting);
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("connecting to " + endpoint(), e);
    }
  }

  /** Ends the handshake. */
  void start(Negotiated terms) {
    negotiated = terms;
    watcher.start();
  }

  @Override
  public Endpoint endpoint() {
    return link.endpoint();
  }

  @Override
  public @Nullable String header(String name) {
    return upgrade.header(name).orElse(null);
  }

  @Override
  public Negotiated negotiated() {
    return negotiated;
  }

  @Override
  public void send(byte[] array, int offset, int length) {
    send(array, offset, length, sendTimeoutMillis);
  }

  @Override
  public void send(byte[] array, int offset, int length, long timeoutMillis) {
    Objects.checkFromIndexSize(offset, length, array.length);
    Deadline deadline = Deadline.afterMillis(timeoutMillis);
    try {
      // Checked first, so that a cancelled caller cannot still send a commit.
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (end != null || !trySend(array, offset, length, deadline)) {
        throw closedException();
      }
    } catch (SocketTimeoutException e) {
      String what = "did not take a message of %d bytes within %d ms; delivery is unknown";
      end(Reason.SEND_TIMEOUT, NO_CLOSE_FRAME, what.formatted(length, timeoutMillis), null);
      finish(link::reset);
      throw closedException();
    } catch (InterruptedException e) {
      abort();
      throw new QwpInterruptedException("sending to " + endpoint(), e);
    }
  }

  @Override
  public void ping(long token) {
    if (end == null) {
      writer.sendControl(Opcode.PING, ByteBuffer.allocate(Long.BYTES).putLong(token).array());
    }
  }

  @Override
  public @Nullable Message receive(long timeoutMillis) {
    Deadline deadline = Deadline.afterMillis(timeoutMillis);
    try {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      while (inbox.await(inbox::isReady, deadline)) {
        Message message = inbox.poll();
        if (message != null) {
          return message;
        } else if (inbox.isDrained()) {
          throw closedException();
        }
      }
      return null;
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("waiting for " + endpoint(), e);
    }
  }

  @Override
  public void listen(Listener listener) {
    inbox.listen(listener);
  }

  @Override
  public boolean await(BooleanSupplier condition, long timeoutMillis) throws InterruptedException {
    return inbox.await(condition, Deadline.afterMillis(timeoutMillis));
  }

  @Override
  public void wake() {
    inbox.wake();
  }

  @Override
  public boolean isOpen() {
    inbox.catchUp();
    return end == null;
  }

  @Override
  public void close() {
    boolean first = end(Reason.CLOSED_LOCALLY, NORMAL_CLOSURE, "was closed by this client", null);
    inbox.discard();
    if (first) {
      writer.sendControl(Opcode.CLOSE, CLOSE_PAYLOAD);
      try {
        await(inbox::isFinished, closeTimeoutMillis);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      abort();
    }
  }

  @Override
  public void abort() {
    end(Reason.CLOSED_LOCALLY, NO_CLOSE_FRAME, "was aborted by this client", null);
    inbox.discard();
    finish(link::reset);
    // A listener runs under the inbox's lock, which the watcher needs in order to exit.
    if (!Thread.holdsLock(inbox)) {
      Daemons.join(watcher, WATCHER_EXIT_MILLIS);
    }
  }

  /** Returns false if the connection has ended. */
  private boolean trySend(byte[] array, int offset, int length, Deadline deadline)
      throws SocketTimeoutException, InterruptedException {
    try {
      writer.send(array, offset, length, deadline);
      return true;
    } catch (SocketTimeoutException e) {
      throw e;
    } catch (IOException e) {
      // The server may have said why it closed, in a message that has not been read yet.
      if (end == null && !inbox.await(() -> end != null, deadline)) {
        fail(e);
      }
      return false;
    }
  }

  private void watch() {
    while (!inbox.isFinished()) {
      LockSupport.parkNanos(WATCH_INTERVAL_NANOS);
      inbox.catchUp();
      writer.flush();
    }
  }

  private void fail(Throwable cause) {
    boolean protocol = cause instanceof ProtocolException;
    end(
        protocol ? Reason.PROTOCOL : Reason.LOST,
        NO_CLOSE_FRAME,
        (protocol ? "broke the protocol: " : "was lost: ") + Phase.describe(cause),
        cause);
    finish(link::reset);
  }

  /** Records why the connection ends, and returns whether this was the first reason. */
  private synchronized boolean end(
      Reason reason, int code, String what, @Nullable Throwable cause) {
    if (end != null) {
      return false;
    }
    ConnectionClosedException closed =
        new ConnectionClosedException(
            reason, code, "the connection to " + endpoint() + " " + what, cause);
    if (reason != Reason.CLOSED_LOCALLY && !closed.isOrderly()) {
      onLost.run();
    }
    end = closed;
    return true;
  }

  /** Closes the socket of a connection that has ended, and tells everyone who waits. */
  private void finish(Runnable closeLink) {
    closeLink.run();
    inbox.finish(closedException());
    LockSupport.unpark(watcher);
  }

  /** A new exception for each caller, with that caller's stack. */
  private ConnectionClosedException closedException() {
    ConnectionClosedException first = requireNonNull(end);
    return new ConnectionClosedException(
        first.reason(), first.closeCode(), requireNonNull(first.getMessage()), first.getCause());
  }

  /** Reads the link and handles its frames, on the thread whose turn it is. */
  private final class Reads implements Inbox.Reader, WebSocketReader.Sink {
    private final WebSocketReader frames;

    /** True at first, since TLS may hold bytes that arrived together with the upgrade. */
    private boolean mayHaveMore = true;

    Reads(SpareArrays spares) {
      frames = new WebSocketReader(this, spares);
    }

    @Override
    public boolean read(Deadline deadline) {
      try {
        if (!mayHaveMore) {
          link.awaitReadable(deadline);
        }
        mayHaveMore = frames.readFrom(link::read);
      } catch (IOException | RuntimeException | Error e) {
        // A message may be lost, even to a lack of memory, so the connection cannot go on.
        fail(e);
      }
      return mayHaveMore;
    }

    @Override
    public void wake() {
      link.wakeReader();
    }

    @Override
    public void onBinary(Message message) {
      if (greeting == null && isGreeting.test(message)) {
        greeting = message;
      } else {
        inbox.put(message);
      }
    }

    @Override
    public void onControl(int opcode, byte[] payload) {
      if (opcode == Opcode.CLOSE) {
        onClose(payload);
      } else if (opcode == Opcode.PING) {
        writer.sendControl(Opcode.PONG, payload);
      } else if (payload.length == Long.BYTES) {
        inbox.put(Message.pong(ByteBuffer.wrap(payload).getLong()));
      }
    }

    private void onClose(byte[] payload) {
      int code = payload.length < 2 ? NO_STATUS : ByteBuffer.wrap(payload).getShort() & 0xFFFF;
      String words =
          payload.length > 2 ? ": " + new String(payload, 2, payload.length - 2, UTF_8) : "";
      String what = "was closed by the server with code " + code + words;
      if (end(Reason.CLOSED_BY_PEER, code, what, null)) {
        writer.sendControl(Opcode.CLOSE, CLOSE_PAYLOAD);
      }
      finish(link::close);
    }
  }
}
