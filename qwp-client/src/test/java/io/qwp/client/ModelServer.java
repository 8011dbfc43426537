package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.DecodedRows;
import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.internal.messages.IngressDecoder;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.ingress.Replies;
import io.qwp.client.internal.values.Names;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedRequest;
import io.qwp.testkit.ScriptedServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * A model of a server's transactions, in memory. A client that sends an oversized frame, gives a
 * symbol id a second meaning or sends an unconfirmed rollback fails the test when this closes.
 */
public final class ModelServer implements AutoCloseable {
  /** What one connection is offered. */
  public record Terms(boolean rollback, int maxFrameBytes, long maxUncommittedRows) {}

  /** Sees each frame first. It returns false if it has dealt with the frame and the connection. */
  public interface Interceptor {
    boolean passes(Peer peer, long sequence, Frame frame);
  }

  private final ScriptedServer scripted = ScriptedServer.start();
  private final Map<ScriptedRequest, Terms> admitted = new IdentityHashMap<>();
  private final List<Peer> peers = new CopyOnWriteArrayList<>();
  private final List<Frame> frames = new ArrayList<>();
  private final Map<String, List<Map<String, Object>>> stored = new LinkedHashMap<>();
  private final Map<String, String> columnTypes = new LinkedHashMap<>();
  private Terms terms = new Terms(true, (2 << 20) - 14, 1_000_000);
  private volatile Runnable onConnect = () -> {};
  private volatile Interceptor interceptor = (peer, sequence, frame) -> true;
  private int refusal;
  private int commits;

  public ModelServer() {
    offer(terms);
  }

  /** A connect string with short backoffs. */
  public String url() {
    return scripted.url() + "reconnect_initial_backoff_millis=1;reconnect_max_backoff_millis=5;";
  }

  public ScriptedServer scripted() {
    return scripted;
  }

  public ModelServer rollback(boolean supported) {
    return offer(new Terms(supported, terms.maxFrameBytes, terms.maxUncommittedRows));
  }

  public ModelServer maxFrameBytes(int bytes) {
    return offer(new Terms(terms.rollback, bytes, terms.maxUncommittedRows));
  }

  public ModelServer maxUncommittedRows(long rows) {
    return offer(new Terms(terms.rollback, terms.maxFrameBytes, rows));
  }

  public void offerEachConnection(Supplier<Terms> supplier) {
    onConnect = () -> offer(supplier.get());
  }

  public void intercept(Interceptor next) {
    interceptor = next;
  }

  /** Rejects the next frame, and ignores the rest of its connection. */
  public void rejectOnce(ServerStatus status, String message) {
    AtomicReference<ServerStatus> pending = new AtomicReference<>(status);
    intercept(
        (peer, sequence, frame) ->
            pending.getAndSet(null) == null || reject(peer, sequence, status, message));
  }

  public static boolean reject(Peer peer, long sequence, ServerStatus status, String message) {
    peer.send(Replies.rejected(status.code(), sequence, message));
    return false;
  }

  /** Resets every connection, and answers new ones with this status until {@link #comeBack}. */
  public synchronized void goDown(int httpStatus) {
    refusal = httpStatus;
    peers.forEach(Peer::cut);
    peers.clear();
  }

  public void goDown() {
    goDown(503);
  }

  public synchronized void comeBack() {
    refusal = 0;
  }

  public int connections() {
    return scripted.connections();
  }

  /** Every frame that has been handled, over all connections. */
  public synchronized List<Frame> frames() {
    return List.copyOf(frames);
  }

  public synchronized List<Map<String, Object>> rows(String table) {
    return List.copyOf(stored.getOrDefault(Names.fold(table), List.of()));
  }

  /** The committed values of column {@code id} in table {@code t}. */
  public List<Long> ids() {
    return rows("t").stream().map(row -> (Long) row.get("id")).toList();
  }

  /** The latest wire type of each column that has arrived, by name. */
  public synchronized Map<String, String> columnTypes() {
    return new LinkedHashMap<>(columnTypes);
  }

  /** How many times a table's rows were committed. */
  public synchronized int commits() {
    return commits;
  }

  @Override
  public void close() {
    scripted.close();
  }

  /**
   * A connection reads the script, the headers and the responder in that order. So if its script
   * and its responder have the same terms, its headers have them too.
   */
  private synchronized ModelServer offer(Terms next) {
    terms = next;
    scripted.refuseWith(503);
    scripted.header("X-QWP-Rollback", next.rollback ? "enabled" : null);
    scripted.header("X-QWP-Max-Batch-Size", Integer.toString(next.maxFrameBytes));
    scripted.header("X-QWP-Max-Uncommitted-Rows", Long.toString(next.maxUncommittedRows));
    scripted.onConnect(peer -> serve(peer, next)).respondWith(request -> admit(request, next));
    return this;
  }

  private synchronized String admit(ScriptedRequest request, Terms offered) {
    if (refusal != 0) {
      return ScriptedServer.response(refusal, "");
    }
    admitted.put(request, offered);
    return null;
  }

  private synchronized boolean register(Peer peer, Terms offered) {
    return admitted.remove(peer.request()) == offered && refusal == 0 && peers.add(peer);
  }

  private void serve(Peer peer, Terms offered) {
    if (!register(peer, offered)) {
      peer.cut();
      return;
    }
    onConnect.run();
    Connection connection = new Connection(offered);
    for (long sequence = 0; ; sequence++) {
      Frame frame = Frame.of(peer.receive());
      if (!interceptor.passes(peer, sequence, frame)) {
        peer.awaitClosed();
        return;
      }
      if (connection.handle(frame, peer)) {
        peer.send(Replies.ok(sequence));
      }
    }
  }

  private final class Connection {
    private final Terms offered;
    private final SymbolList symbols = new SymbolList();
    private final IngressDecoder decoder = new IngressDecoder();
    private final Map<String, List<Map<String, Object>>> open = new HashMap<>();

    Connection(Terms offered) {
      this.offered = offered;
    }

    /** Returns whether the frame is acknowledged. */
    boolean handle(Frame frame, Peer peer) {
      assertThat(frame.length()).isLessThanOrEqualTo(offered.maxFrameBytes);
      assertThat(frame.isRollback() && !offered.rollback).as("an unconfirmed rollback").isFalse();
      symbols.addDelta(frame);
      List<TableBlock> blocks = decoder.decode(frame.array(), 0, frame.length()).tables();
      synchronized (ModelServer.this) {
        if (!peers.contains(peer)) {
          return false;
        }
        frames.add(frame);
        blocks.forEach(this::append);
        if (!frame.isDeferred()) {
          List.copyOf(open.keySet()).forEach(this::commit);
        } else if (frame.isRollback()) {
          open.clear();
        }
      }
      return frame.endsTransaction();
    }

    private void append(TableBlock block) {
      for (ColumnView column : block.columns()) {
        columnTypes.put(column.name(), column.type().name());
      }
      String table = Names.fold(block.name());
      open.computeIfAbsent(table, unused -> new ArrayList<>()).addAll(DecodedRows.of(block));
      if (open.get(table).size() >= offered.maxUncommittedRows) {
        commit(table);
      }
    }

    private void commit(String table) {
      stored.computeIfAbsent(table, unused -> new ArrayList<>()).addAll(open.remove(table));
      commits++;
    }
  }
}
