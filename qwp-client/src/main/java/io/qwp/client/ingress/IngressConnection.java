package io.qwp.client.ingress;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.internal.frames.FrameCutter;
import io.qwp.client.config.DurableAck;
import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.AckTimeoutException;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.ingress.internal.ServerLimits;
import io.qwp.client.internal.Internal;
import io.qwp.client.internal.concurrent.Deadline;
import io.qwp.client.transport.Connector;
import io.qwp.client.transport.WebSocket;
import java.time.Duration;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection to the write endpoint. It does not retry, and keeps no frames. Any thread may call
 * any method.
 *
 * <p>It never reuses a symbol id for another symbol, and sends only the kinds of frame that the
 * server agreed to. After a rejection or a disconnect, every call throws that first failure, and
 * all uncommitted rows are discarded.
 */
public final class IngressConnection implements AutoCloseable {
  private static final long MAX_WAIT_MILLIS = 1000;

  private final WebSocket socket;
  private final Runnable demoteEndpoint;
  private final DurableAck durableAck;
  private final ReplyTracker replies;
  private final long durablePollMillis;
  private final long keepAliveMillis;
  private final long maxSilenceMillis;

  /** Held while sending, which may block. */
  private final Object sendLock = new Object();

  private @Nullable SymbolList dictionary;
  private int knownSymbols;
  private volatile ServerLimits limits;
  private volatile boolean knowsRowCap;

  /** Held while deciding on a ping and sending it, which never blocks. */
  private final Object pingLock = new Object();

  private volatile boolean pingsHeld;
  private volatile long lastPingNanos = System.nanoTime();

  private IngressConnection(WebSocket socket, QwpConfig config, Runnable demoteEndpoint) {
    this.socket = socket;
    this.demoteEndpoint = demoteEndpoint;
    limits = ServerLimits.of(socket.negotiated(), config);
    knowsRowCap =
        socket.negotiated().maxUncommittedRows().isPresent()
            || config.isSet(Keys.MAX_UNCOMMITTED_ROWS);
    durableAck = limits.durableAcks() ? config.get(Keys.DURABLE_ACK) : DurableAck.OFF;
    replies = new ReplyTracker(durableAck);
    durablePollMillis = config.get(Keys.DURABLE_ACK_KEEPALIVE_INTERVAL_MILLIS);
    keepAliveMillis = config.get(Keys.KEEPALIVE_INTERVAL_MILLIS);
    maxSilenceMillis = config.get(Keys.SEND_TIMEOUT_MS);
    socket.listen(replies);
  }

  /** Tries each of the connector's endpoints once. */
  public static IngressConnection open(Connector connector, QwpConfig config) {
    WebSocket socket = connector.connect();
    return new IngressConnection(socket, config, () -> connector.demote(socket));
  }

  /** Takes over a socket on which nothing has been sent. */
  public static IngressConnection over(WebSocket socket, QwpConfig config) {
    return new IngressConnection(socket, config, () -> {});
  }

  /** Returns the endpoint that this connection was made to. */
  public Endpoint endpoint() {
    return socket.endpoint();
  }

  @Internal
  public ServerLimits limits() {
    return limits;
  }

  @Internal
  public int maxFrameBytes() {
    return limits.maxFrameBytes();
  }

  /**
   * The number of uncommitted rows at which the server commits a table by itself. A transaction
   * must stay below it.
   */
  @Internal
  public long maxUncommittedRows() {
    return limits.maxUncommittedRows();
  }

  /**
   * Whether the row cap is known, rather than assumed. No released server sends it in the
   * handshake.
   */
  @Internal
  public boolean knowsRowCap() {
    return knowsRowCap;
  }

  /**
   * Sets the row cap to the value that SQL reported, unless the handshake or the connect string
   * gave one.
   */
  @Internal
  public void learnRowCap(long rows) {
    if (!knowsRowCap) {
      limits = limits.withRowCap(rows);
      knowsRowCap = true;
    }
  }

  @Internal
  public boolean supportsRollback() {
    return limits.rollback();
  }

  @Internal
  public boolean hasDurableAcks() {
    return limits.durableAcks();
  }

  /** What an acknowledgement means on this connection. */
  @Internal
  public DurableAck durableAck() {
    return durableAck;
  }

  /**
   * Whether frames that use this symbol list may be sent, which is so unless the connection has
   * sent symbols of another list.
   */
  @Internal
  public boolean accepts(SymbolList symbols) {
    synchronized (sendLock) {
      return knownSymbols == 0 || dictionary == symbols;
    }
  }

  /**
   * Sends a frame, after any earlier symbols of the list that this connection lacks.
   *
   * @return the frame's wire sequence
   */
  @Internal
  public long send(Frame frame, SymbolList symbols) {
    synchronized (sendLock) {
      if (frame.hasSymbolDelta()) {
        catchUp(symbols, frame.symbolStart());
      }
      return transmit(frame, SizeLimitException.Limit.FRAME);
    }
  }

  /** Commits all that the connection holds, table by table, and returns the wire sequence. */
  @Internal
  public long commit() {
    return transmit(Frame.commit(), SizeLimitException.Limit.FRAME);
  }

  /** Discards all uncommitted rows, and returns the wire sequence. Needs rollback support. */
  @Internal
  public long rollback() {
    return transmit(Frame.rollback(), SizeLimitException.Limit.FRAME);
  }

  /**
   * Sends a ping, which restarts the server's idle timer and makes it send any outstanding
   * acknowledgements.
   */
  @Internal
  public void ping() {
    sendPing();
  }

  /** Waits until the server has handled every frame sent so far, and throws if it rejected one. */
  @Internal
  public void roundTrip(Duration timeout) {
    long ping = sendPing();
    await(() -> replies.isAnswered(ping), timeout, "answer a ping");
  }

  /**
   * Pings if one is due, and fails the connection if the server has stayed silent after one for
   * {@code send_timeout_ms}. Never blocks.
   *
   * @return the milliseconds after which to call again
   */
  @Internal
  public long keepAlive() {
    if (isOpen() && replies.silenceMillis() > maxSilenceMillis) {
      giveUpOnSilentServer();
    }
    boolean polling = durablePollMillis > 0 && replies.awaitsDurability();
    long interval = polling ? durablePollMillis : keepAliveMillis;
    if (interval <= 0) {
      return MAX_WAIT_MILLIS;
    }
    long due = interval - NANOSECONDS.toMillis(System.nanoTime() - lastPingNanos);
    synchronized (pingLock) {
      if (due <= 0 && isOpen() && !pingsHeld) {
        sendPing();
      }
    }
    return Math.min(due <= 0 ? interval : due, MAX_WAIT_MILLIS);
  }

  /**
   * Stops the keep-alive pings until the next frame. After a {@link #roundTrip}, the server then
   * closes the connection unless that frame arrives within its idle timeout.
   */
  @Internal
  public void holdPings() {
    synchronized (pingLock) {
      pingsHeld = true;
    }
  }

  /**
   * The last acknowledged wire sequence, or -1. If durable acknowledgements were granted, only
   * durable frames count.
   */
  @Internal
  public long acknowledged() {
    return replies.acknowledged();
  }

  /** Waits for a commit's OK alone, after which its rows are committed but may not be durable. */
  @Internal
  public void awaitCommitted(long sequence, Duration timeout) {
    await(() -> replies.answered() >= sequence, timeout, "confirm the commit");
  }

  /** Waits for a commit's or rollback's acknowledgement. Deferred frames get none of their own. */
  @Internal
  public void awaitAcknowledged(long sequence, Duration timeout) {
    await(() -> replies.acknowledged() >= sequence, timeout, "acknowledge the rows");
  }

  /** The rejection or disconnect that ended the connection, if one has. */
  @Internal
  public @Nullable QwpException failure() {
    // Asking the socket makes it read any rejection or close that has arrived.
    socket.isOpen();
    return replies.failure();
  }

  /** Returns false once the connection has failed or been closed. */
  public boolean isOpen() {
    return failure() == null;
  }

  /** Throws {@link #failure()}, if there is one. */
  @Internal
  public void checkOpen() {
    QwpException failure = failure();
    if (failure != null) {
      throw failure;
    }
  }

  /** Makes later connection attempts try other endpoints before this one. */
  @Internal
  public void demote() {
    demoteEndpoint.run();
  }

  /** Closes with a handshake. The server discards uncommitted rows. */
  @Override
  public void close() {
    socket.close();
    replies.fail(ended(ConnectionClosedException.Reason.CLOSED_LOCALLY, "was closed"));
  }

  /** Resets the socket at once, which also ends a blocked send. */
  public void abort() {
    socket.abort();
    replies.fail(ended(ConnectionClosedException.Reason.CLOSED_LOCALLY, "was aborted"));
  }

  /** Runs the listener when the connection fails or ends, on the thread that finds out. */
  void onFailure(Runnable listener) {
    replies.onFailure(listener);
  }

  long replyCount() {
    return replies.replyCount();
  }

  /**
   * Reads replies until the condition holds, the connection fails or the time runs out. The
   * condition is checked after each reply and each {@link #wake}.
   */
  void readUntil(BooleanSupplier condition, long timeoutMillis) {
    try {
      socket.await(() -> condition.getAsBoolean() || replies.failure() != null, timeoutMillis);
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("waiting for the server's reply", e);
    }
  }

  void wake() {
    socket.wake();
  }

  /** Whether {@link #send} would send this frame alone, with no symbols ahead of it. */
  boolean knowsSymbolsOf(Frame frame, SymbolList symbols) {
    synchronized (sendLock) {
      return accepts(symbols) && (!frame.hasSymbolDelta() || knownSymbols >= frame.symbolStart());
    }
  }

  boolean hasUnconfirmedFrames() {
    return replies.hasUnconfirmedFrames();
  }

  private void catchUp(SymbolList symbols, int end) {
    if (!accepts(symbols)) {
      throw new IllegalStateException("a new symbol dictionary needs a new connection");
    }
    dictionary = symbols;
    if (knownSymbols < end) {
      new FrameCutter(new FrameEncoder())
          .cutSymbols(
              symbols,
              knownSymbols,
              end,
              maxFrameBytes(),
              frame -> transmit(frame, SizeLimitException.Limit.SYMBOL));
    }
  }

  private long transmit(Frame frame, SizeLimitException.Limit content) {
    if (frame.isRollback() && !supportsRollback()) {
      // A server without rollback would ignore the frame, and the next commit would store the
      // rows.
      throw new IllegalStateException(
          endpoint() + " has no rollback; close the connection instead");
    }
    if (frame.length() > maxFrameBytes()) {
      throw tooLarge(frame, content);
    }
    synchronized (sendLock) {
      checkOpen();
      knownSymbols = Math.max(knownSymbols, frame.symbolEnd());
      long sequence = replies.nextFrame();
      try {
        socket.send(frame.array(), frame.offset(), frame.length());
      } catch (ConnectionClosedException e) {
        throw replies.fail(e);
      }
      pingsHeld = false;
      return sequence;
    }
  }

  SizeLimitException tooLarge(Frame frame, SizeLimitException.Limit content) {
    return new SizeLimitException(
        content,
        "a %s needs %d bytes, but the connection to %s takes frames of up to %d; raise the server's http.recv.buffer.size, or max_frame_bytes if that is set"
            .formatted(
                content.name().toLowerCase(Locale.ROOT),
                frame.length(),
                endpoint(),
                maxFrameBytes()));
  }

  private long sendPing() {
    checkOpen();
    lastPingNanos = System.nanoTime();
    long token = replies.nextPing();
    socket.ping(token);
    return token;
  }

  private void await(BooleanSupplier condition, Duration timeout, String expected) {
    Deadline deadline = Deadline.afterMillis(MILLISECONDS.convert(timeout));
    boolean polling = hasDurableAcks() && durablePollMillis > 0;
    long stepMillis = polling ? Math.min(durablePollMillis, MAX_WAIT_MILLIS) : MAX_WAIT_MILLIS;
    while (true) {
      readUntil(condition, Math.min(deadline.remainingMillis(), stepMillis));
      // The failure is read first, since a reply that came before it still counts.
      QwpException failure = replies.failure();
      if (condition.getAsBoolean()) {
        return;
      } else if (failure != null) {
        throw failure;
      } else if (deadline.isExpired()) {
        throw new AckTimeoutException(
            "%s did not %s within %d ms".formatted(endpoint(), expected, timeout.toMillis()), null);
      }
      keepAlive();
    }
  }

  private void giveUpOnSilentServer() {
    replies.fail(
        ended(
            ConnectionClosedException.Reason.LOST,
            "was silent for %d ms after a ping (send_timeout_ms)".formatted(maxSilenceMillis)));
    demote();
    socket.abort();
  }

  private ConnectionClosedException ended(ConnectionClosedException.Reason reason, String how) {
    return new ConnectionClosedException(
        reason,
        ConnectionClosedException.NO_CLOSE_FRAME,
        "the connection to " + endpoint() + " " + how,
        null);
  }
}
