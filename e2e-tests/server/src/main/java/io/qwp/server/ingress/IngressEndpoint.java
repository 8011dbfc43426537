package io.qwp.server.ingress;

import io.qwp.server.engine.Node;
import io.qwp.server.net.Endpoint;
import io.qwp.server.net.WebSocket;
import io.qwp.server.wire.Header;
import io.qwp.server.wire.Rejection;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireReader;
import java.util.SplittableRandom;

/**
 * Implements transactions and acknowledgements for one ingress connection.
 *
 * <p>The uncommitted rows come either from deferred frames or from a group of non-deferred frames
 * that will share one commit and one OK, but never from both. Such a group is committed at the
 * latest when the current socket read has been handled.
 */
final class IngressEndpoint implements Endpoint {
  private static final int NORMAL_CLOSURE = 1000;
  private static final int PROTOCOL_ERROR = 1002;
  private static final int MAX_RUN = 8;
  private static final Header ROLLBACK = new Header(Header.ROLLBACK | Header.DEFER_COMMIT, 0, 0);
  private static final Header POLL = new Header(Header.DURABLE_ACK_POLL, 0, 0);
  private static final Header EMPTY_COMMIT = new Header(0, 0, 0);

  /** A real server ignores other bits. Refusing them exposes a client that sends one on a guess. */
  private static final int KNOWN_FLAGS =
      Header.DEFER_COMMIT | Header.GORILLA | Header.DELTA_DICTIONARY | Header.ROLLBACK;

  private final Node node;
  private final WebSocket socket;
  private final Replies replies;
  private final boolean greets;
  private final OpenTables tables;
  private final SymbolDictionary symbols = new SymbolDictionary();
  private final Block block = new Block();
  private final SplittableRandom random;

  private long sequence = -1;
  private long runEnd;
  private int runLength;
  private boolean deferring;
  private boolean deferredWithoutRows;
  private boolean rejected;

  IngressEndpoint(Node node, WebSocket socket, Replies replies, boolean greets) {
    this.node = node;
    this.socket = socket;
    this.replies = replies;
    this.greets = greets;
    this.tables = new OpenTables(node);
    this.random = new SplittableRandom(node.counters().acceptedConnections());
  }

  @Override
  public void onOpen() {
    node.counters().ingressConnections.incrementAndGet();
    if (greets) {
      replies.serverInfo(node.settings().maxFrameBytes());
    }
  }

  @Override
  public void onTraffic() {
    replies.durableProgress();
  }

  @Override
  public void onMessage(long address, int length) {
    sequence++;
    if (rejected) {
      return;
    }
    if (!node.role().isWritable()) {
      onUnsupportedFrame(NORMAL_CLOSURE);
      return;
    }
    try {
      handle(new WireReader(address, length), length);
    } catch (RuntimeException e) {
      Rejection rejection = OpenTables.toRejection(e);
      sendOwed();
      reject(sequence, rejection);
    }
  }

  @Override
  public void sendOwed() {
    if (runLength == 0) {
      return;
    }
    long first = runEnd - runLength + 1;
    runLength = 0;
    try {
      tables.commit();
      acknowledge(runEnd);
    } catch (RuntimeException e) {
      reject(first, OpenTables.toRejection(e));
    }
  }

  @Override
  public void onUnsupportedFrame(int closeCode) {
    sendOwed();
    tables.close();
    socket.close(closeCode);
  }

  @Override
  public int closeCodeFor(int received) {
    if (received == 1004 || (received >= 2000 && received < 3000)) {
      return PROTOCOL_ERROR;
    }
    boolean reserved = received == 1005 || received == 1006 || received == 1015;
    return reserved || received < 1000 || received > 4999 ? NORMAL_CLOSURE : received;
  }

  @Override
  public void onClosed() {
    tables.close();
    node.counters().ingressConnections.decrementAndGet();
  }

  private void handle(WireReader in, int length) {
    if (node.settings().readOnly()) {
      throw Status.SECURITY_ERROR.because("the server is read-only");
    }
    Header header = length == 0 ? EMPTY_COMMIT : Header.read(in);
    boolean isRollback = length == Header.SIZE && header.equals(ROLLBACK);
    boolean isPoll = length == Header.SIZE && header.equals(POLL);
    if (isRollback) {
      node.counters().rollbackFrames.incrementAndGet();
    }
    // If a later block of this frame failed, its earlier blocks could not be separated from
    // the group's rows.
    if (header.has(Header.DEFER_COMMIT) || isPoll || header.tableCount() > 1) {
      sendOwed();
      if (rejected) {
        return;
      }
    }
    if (isRollback && node.settings().rollback()) {
      tables.rollback();
      endDeferring();
      acknowledge(sequence);
    } else if (isPoll) {
      poll();
    } else if (header.has(Header.DEFER_COMMIT)) {
      defer(append(in, header));
    } else {
      append(in, header);
      joinRun();
    }
  }

  /** Returns whether the message had rows. */
  private boolean append(WireReader in, Header header) {
    if ((header.flags() & ~KNOWN_FLAGS) != 0) {
      throw Status.PARSE_ERROR.because("unknown flags 0x%02x".formatted(header.flags()));
    }
    if (header.has(Header.DELTA_DICTIONARY)) {
      symbols.applyDelta(in);
    }
    boolean hadRows = false;
    for (int i = 0; i < header.tableCount(); i++) {
      block.read(in, header, symbols);
      tables.append(block);
      hadRows |= block.rows() > 0;
    }
    return hadRows;
  }

  private void poll() {
    if (!replies.hasDurableAcks()) {
      throw Status.PARSE_ERROR.because("durable acknowledgements were not negotiated");
    }
    if (!deferring) {
      acknowledge(sequence);
    }
  }

  /**
   * A deferred frame is acknowledged only if the row cap has forced all rows up to it to be
   * committed.
   */
  private void defer(boolean hadRows) {
    deferring = true;
    deferredWithoutRows |= !hadRows;
    if (!deferredWithoutRows && !tables.holdsRows()) {
      acknowledge(sequence);
    }
  }

  private void joinRun() {
    runEnd = sequence;
    runLength++;
    boolean ends =
        switch (node.settings().ackCoalescing()) {
          case NONE -> true;
          case FULL -> runLength == MAX_RUN;
          case VARIED -> runLength > random.nextInt(MAX_RUN);
        };
    if (ends || deferring) {
      endDeferring();
      sendOwed();
    }
  }

  private void endDeferring() {
    deferring = false;
    deferredWithoutRows = false;
  }

  private void acknowledge(long through) {
    replies.ok(through, tables.takeAdvanced());
  }

  private void reject(long frame, Rejection rejection) {
    if (!rejected) {
      rejected = true;
      tables.close();
      node.counters().rejections.incrementAndGet();
      replies.error(frame, rejection);
    }
  }
}
