package io.qwp.client.transport;

import static io.qwp.client.error.ConnectionClosedException.NO_CLOSE_FRAME;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.ConnectionClosedException.Reason;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.internal.concurrent.Deadline;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A WebSocket over a {@link Link}. The first cause of its end is the one reported. The fields that
 * are neither final nor volatile belong to the I/O thread, and the inner handler to whoever has the
 * {@link ReadTurn}.
 */
final class NettyWebSocket implements WebSocket {
  private static final int NORMAL_CLOSURE = 1000;
  private static final int NO_STATUS = 1005;

  private final Link link;
  private final int writeBytes;
  private final long sendTimeoutMillis;
  private final long closeTimeoutMillis;
  private final Runnable onLost;
  private final Predicate<Message> greeting;
  private final Inbox inbox;
  private final SpareArrays spares;

  private boolean writeFailed;
  private volatile @Nullable Outbox outbox;
  private volatile @Nullable ReadTurn turn;
  private volatile boolean hasReceiver;
  private volatile @Nullable HttpReply reply;
  private volatile Negotiated negotiated = Negotiated.NOTHING;
  private volatile @Nullable ConnectionClosedException end;

  /**
   * Prepares a socket whose upgrade is still to come.
   *
   * @param greeting takes the messages that belong to the handshake, by returning true
   * @param onLost runs before anyone can learn of a disorderly end that this side did not choose
   */
  NettyWebSocket(
      Link link, QwpConfig config, int writeBytes, Predicate<Message> greeting, Runnable onLost) {
    int readAhead = config.get(Keys.BUFFER_POOL_SIZE);
    this.link = link;
    this.writeBytes = writeBytes;
    this.sendTimeoutMillis = config.get(Keys.SEND_TIMEOUT_MS);
    this.closeTimeoutMillis = config.get(Keys.CLOSE_HANDSHAKE_TIMEOUT_MS);
    this.greeting = greeting;
    this.onLost = onLost;
    this.inbox = new Inbox(readAhead, () -> link.io().execute(this::updateReading));
    this.spares = new SpareArrays(Math.min(readAhead, 64) + 4);
  }

  /** Starts to speak WebSocket. For the I/O thread. */
  void onUpgrade() {
    FrameWriter queue = new FrameWriter(link.channel(), writeBytes, this::onWriteFailed);
    Reader reader = new Reader(queue);
    SocketChannel socket = link.bareSocket();
    outbox = new Outbox(socket, frame -> link.io().execute(() -> queue.add(frame)));
    if (socket != null) {
      turn = new ReadTurn(socket, link.io(), reader, this::onTurnChanged);
    }
    link.add(reader);
  }

  void onNegotiated(HttpReply upgradeReply, Negotiated terms) {
    reply = upgradeReply;
    negotiated = terms;
  }

  @Override
  public Endpoint endpoint() {
    return link.endpoint();
  }

  @Override
  public @Nullable String header(String name) {
    return requireNonNull(reply).header(name).orElse(null);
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
    OutgoingFrame frame = new OutgoingFrame(Opcode.BINARY, array, offset, length);
    try {
      // Checked first, so that a cancelled caller cannot still get a commit out.
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (isOpen() && enqueue(frame) && !frame.awaitSettled(timeoutMillis)) {
        frame.abandon();
        String what = "did not take a message of %d bytes within %d ms; delivery is unknown";
        end(Reason.SEND_TIMEOUT, NO_CLOSE_FRAME, what.formatted(length, timeoutMillis), null);
        link.abort();
      }
    } catch (InterruptedException e) {
      frame.abandon();
      abort();
      throw new QwpInterruptedException("sending to " + endpoint(), e);
    }
    if (!frame.isWritten()) {
      throw closedException();
    }
  }

  @Override
  public void ping(long token) {
    if (isOpen()) {
      byte[] payload = ByteBuffer.allocate(Long.BYTES).putLong(token).array();
      enqueue(OutgoingFrame.control(Opcode.PING, payload));
    }
  }

  @Override
  public @Nullable Message receive(long timeoutMillis) {
    try {
      Message message = await(Deadline.afterMillis(timeoutMillis));
      if (message == null && inbox.isDrained()) {
        throw closedException();
      }
      return message;
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("waiting for " + endpoint(), e);
    }
  }

  @Override
  public void listen(Listener listener) {
    inbox.listen(listener);
    link.io().execute(this::reclaimTurn);
  }

  @Override
  public boolean isOpen() {
    return end == null;
  }

  @Override
  public void close() {
    if (end(Reason.CLOSED_LOCALLY, NORMAL_CLOSURE, "was closed by this client", null)) {
      enqueue(closeFrame());
      link.io()
          .execute(
              () -> {
                reclaimTurn();
                link.io().schedule(link::reset, closeTimeoutMillis);
              });
    }
    inbox.discard();
    ReadTurn reads = turn;
    if (reads != null) {
      reads.wake();
    }
    try {
      link.io().join(closeTimeoutMillis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      link.abort();
    }
  }

  @Override
  public void abort() {
    end(Reason.CLOSED_LOCALLY, NO_CLOSE_FRAME, "was aborted by this client", null);
    inbox.discard();
    link.abort();
  }

  private @Nullable Message await(Deadline deadline) throws InterruptedException {
    hasReceiver = true;
    ReadTurn reads = turn;
    Message message;
    do {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      message = inbox.take(deadline, () -> reads != null && reads.isFree());
      if (message == null && reads != null) {
        reads.read(deadline);
        message = inbox.poll();
        // Another receiver may be waiting for the turn.
        inbox.wake();
      }
    } while (message == null && !inbox.isDrained() && !deadline.isExpired());
    return message;
  }

  private boolean enqueue(OutgoingFrame frame) {
    return requireNonNull(outbox).add(frame);
  }

  /** The socket is going. Reading on, past any limit, finds its end and the server's reason. */
  private void onWriteFailed() {
    writeFailed = true;
    updateReading();
  }

  private void reclaimTurn() {
    if (turn != null) {
      turn.reclaim();
    }
  }

  private void onTurnChanged() {
    updateReading();
    inbox.wake();
  }

  private void updateReading() {
    boolean lent = turn != null && turn.isLent();
    link.channel().config().setAutoRead(!lent && (writeFailed || !inbox.isFull()));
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

  /** A new exception for each caller, with that caller's stack. */
  private ConnectionClosedException closedException() {
    ConnectionClosedException first = requireNonNull(end);
    return new ConnectionClosedException(
        first.reason(), first.closeCode(), requireNonNull(first.getMessage()), first.getCause());
  }

  private static OutgoingFrame closeFrame() {
    byte[] code = ByteBuffer.allocate(Short.BYTES).putShort((short) NORMAL_CLOSURE).array();
    return OutgoingFrame.control(Opcode.CLOSE, code);
  }

  private final class Reader extends SimpleChannelInboundHandler<ByteBuf>
      implements FrameReader.Sink, ReadTurn.Sink {
    private final FrameReader frames = new FrameReader(this, spares);
    private final FrameWriter writer;
    private volatile boolean finished;
    private long bytesInRound;

    Reader(FrameWriter writer) {
      this.writer = writer;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
      if (!finished) {
        bytesInRound += bytes.readableBytes();
        frames.read(bytes);
        // If a receiver makes room meanwhile, its request to resume runs after this.
        updateReading();
      }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
      if (turn != null
          && hasReceiver
          && bytesInRound > 0
          && isOpen()
          && !frames.isInMessage()
          && !inbox.hasListener()) {
        turn.lendIfSmall(bytesInRound);
      }
      bytesInRound = 0;
    }

    @Override
    public boolean isAwaited() {
      return inbox.isEmpty() && !inbox.isDrained();
    }

    @Override
    public void onBytes(ByteBuffer bytes) {
      try {
        frames.read(Unpooled.wrappedBuffer(bytes));
      } catch (RuntimeException | Error e) {
        onFailure(e);
      }
    }

    @Override
    public void onBinary(Message message) {
      if (!finished && !greeting.test(message)) {
        inbox.put(message);
      }
    }

    @Override
    public void onControl(int opcode, byte[] payload) {
      if (finished) {
        return;
      }
      if (opcode == Opcode.CLOSE) {
        onClose(payload);
      } else if (opcode == Opcode.PING) {
        enqueue(OutgoingFrame.control(Opcode.PONG, payload));
      } else if (payload.length == Long.BYTES) {
        inbox.put(Message.pong(ByteBuffer.wrap(payload).getLong()));
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      onFailure(cause);
    }

    @Override
    public void onFailure(Throwable cause) {
      finished = true;
      boolean protocol = cause instanceof ProtocolException;
      end(
          protocol ? Reason.PROTOCOL : Reason.LOST,
          NO_CLOSE_FRAME,
          (protocol ? "broke the protocol: " : "was lost: ") + Phase.describe(cause),
          cause);
      link.io().execute(link::reset);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws IOException {
      finished = true;
      end(Reason.LOST, NO_CLOSE_FRAME, "was lost: it ended with no close frame", null);
      writer.close();
      try {
        inbox.finish(closedException());
      } finally {
        if (turn != null) {
          turn.close();
        }
      }
    }

    private void onClose(byte[] payload) {
      finished = true;
      int code = payload.length < 2 ? NO_STATUS : ByteBuffer.wrap(payload).getShort() & 0xFFFF;
      String words =
          payload.length > 2 ? ": " + new String(payload, 2, payload.length - 2, UTF_8) : "";
      if (end(
          Reason.CLOSED_BY_PEER,
          code,
          "was closed by the server with code " + code + words,
          null)) {
        enqueue(closeFrame());
      }
      link.io().execute(link::close);
    }
  }
}
