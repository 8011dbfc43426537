package io.qwp.server.egress;

import io.netty.buffer.ByteBuf;
import io.questdb.griffin.SqlException;
import io.qwp.server.egress.SqlSession.Done;
import io.qwp.server.egress.SqlSession.Outcome;
import io.qwp.server.egress.SqlSession.Rows;
import io.qwp.server.engine.Node;
import io.qwp.server.net.Endpoint;
import io.qwp.server.net.WebSocket;
import io.qwp.server.wire.Rejection;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Serves one query connection. A result streams until it ends, runs out of credit or fills the
 * socket. A result that is waiting for credit is woken only by a CREDIT message, even if it has
 * been cancelled or has timed out.
 */
final class EgressEndpoint implements Endpoint {
  private static final int QUERY_REQUEST = 0x10;
  private static final int CANCEL = 0x14;
  private static final int CREDIT = 0x15;
  private static final int NORMAL_CLOSURE = 1000;

  private final Node node;
  private final WebSocket socket;
  private final ServerInfo info;
  private final BatchEncoder encoder;
  private final SqlSession session;
  private final ResultDictionary dictionary = new ResultDictionary();

  private @Nullable ResultStream stream;
  private boolean awaitingCredit;
  private boolean resetOwed;

  EgressEndpoint(Node node, WebSocket socket, ServerInfo info, BatchEncoder encoder) {
    this.node = node;
    this.socket = socket;
    this.info = info;
    this.encoder = encoder;
    this.session = new SqlSession(node, socket::peerHasGone);
  }

  @Override
  public void onOpen() {
    node.counters().egressConnections.incrementAndGet();
    socket.send(info.encode(socket.buffer()));
  }

  @Override
  public void onMessage(long address, int length) {
    WireReader in = new WireReader(address, length);
    int kind = length == 0 ? 0 : in.u8();
    switch (kind) {
      case QUERY_REQUEST -> query(in);
      case CANCEL, CREDIT -> steer(kind, in);
      default -> socket.drop();
    }
  }

  @Override
  public void onWritable() {
    pump();
  }

  @Override
  public void onUnsupportedFrame(int closeCode) {
    socket.drop();
  }

  @Override
  public int closeCodeFor(int received) {
    return NORMAL_CLOSURE;
  }

  @Override
  public void onClosed() {
    endStream();
    session.close();
    node.counters().egressConnections.decrementAndGet();
  }

  private void query(WireReader in) {
    node.counters().queries.incrementAndGet();
    long requestId = 0;
    try {
      requestId = in.i64();
      if (stream != null) {
        throw Status.PARSE_ERROR.because("a query is already running on this connection");
      }
      start(requestId, QueryRequest.read(in, session.binds()));
    } catch (SqlException | RuntimeException e) {
      socket.send(Messages.queryError(socket.buffer(), requestId, SqlSession.toRejection(e)));
    }
    pump();
  }

  private void start(long requestId, QueryRequest request) throws SqlException {
    boolean resetAsked = request.resetsDictionary() && node.settings().queryFlags();
    if (dictionary.isFull(node.settings().maxDictionaryEntries())
        || (resetAsked && !dictionary.isEmpty())) {
      dictionary.clear();
      resetOwed = true;
    }
    Outcome outcome = session.run(request.sql());
    if (outcome instanceof Rows rows) {
      stream = new ResultStream(requestId, request.initialCredit(), rows, encoder);
      node.counters().activeQueries.incrementAndGet();
    } else if (outcome instanceof Done done) {
      socket.send(
          Messages.execDone(socket.buffer(), requestId, done.operation(), done.rowsAffected()));
    }
  }

  /** A CANCEL or CREDIT is ignored if it is malformed or names another request. */
  private void steer(int kind, WireReader in) {
    try {
      if (stream == null || in.i64() != stream.requestId()) {
        return;
      }
      if (kind == CANCEL) {
        stream.cancel();
        return;
      }
      long bytes = in.varint();
      if (bytes > 0) {
        stream.grant(bytes);
        awaitingCredit = false;
      }
    } catch (Rejection malformed) {
      return;
    }
    pump();
  }

  private void pump() {
    while (stream != null && !awaitingCredit && socket.isOpen() && socket.isWritable()) {
      long requestId = stream.requestId();
      try {
        step(stream);
      } catch (RuntimeException e) {
        Rejection rejection = SqlSession.toRejection(e);
        endStream();
        socket.send(Messages.queryError(socket.buffer(), requestId, rejection));
      }
    }
  }

  private void step(ResultStream result) {
    if (result.isCancelled()) {
      throw Status.CANCELLED.because("cancelled by client");
    }
    session.checkAlive();
    if (!result.hasCredit()) {
      awaitingCredit = true;
      return;
    }
    if (resetOwed) {
      resetOwed = false;
      socket.send(Messages.cacheReset(socket.buffer()));
    }
    ByteBuf batch = result.prepareBatch() ? result.takeBatch(dictionary) : null;
    if (!result.isFinished()) {
      socket.send(Objects.requireNonNull(batch));
      return;
    }
    ByteBuf end = result.end(socket.buffer());
    endStream();
    if (batch == null) {
      socket.send(end);
    } else {
      socket.send(batch, end);
    }
  }

  private void endStream() {
    ResultStream ended = stream;
    if (ended != null) {
      stream = null;
      dictionary.withdrawUnsent();
      ended.close();
      node.counters().activeQueries.decrementAndGet();
    }
  }
}
