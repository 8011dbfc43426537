package io.qwp.client.table.write.internal;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.config.Endpoint;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.write.internal.ledger.Database;
import io.qwp.client.table.write.internal.ledger.LedgerEntry;
import io.qwp.client.table.write.internal.ledger.WriterId;
import io.qwp.client.table.write.internal.link.Server;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.AssumedTargets;
import io.qwp.client.table.write.internal.tables.LoggedTable;
import io.qwp.client.table.write.internal.tables.TargetTable;
import io.qwp.client.transport.Message;
import io.qwp.client.transport.Negotiated;
import io.qwp.client.transport.WebSocket;
import io.qwp.server.net.Listener;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Sockets to a {@link SimulatedDatabase} that answer at once, on the caller's thread. The server
 * commits at its row cap, closes a silent connection, and drops what a lost one holds, as QuestDB
 * does.
 */
public final class SimulatedServer {
  /** What befalls a commit frame or a write to the ledger. */
  public enum Fate {
    ACKNOWLEDGED,
    LOST_ON_THE_WAY,
    REPLY_LOST,
    /** Its sender gives up, and it arrives later. */
    DELAYED
  }

  /** Decides what goes wrong for one process. */
  public interface Faults {
    /** Runs before each request. It may throw, block, or change the server. */
    void beforeRequest(boolean isCommitFrame);

    Fate fate(boolean isCommitFrame);

    Duration delay();
  }

  private static final QwpConfig CONFIG = QwpConfig.parse("ws::addr=127.0.0.1:1;");

  public final SimulatedDatabase database = new SimulatedDatabase();
  private final List<String> keys;
  private final List<Socket> sockets = new ArrayList<>();
  private Negotiated limits = Negotiated.NOTHING;

  /** With no keys the table is plain. */
  public SimulatedServer(List<String> keys) {
    this.keys = keys;
  }

  public int openConnections() {
    return sockets.size();
  }

  public void restart(
      int maxFrameBytes,
      long rowCap,
      boolean rollback,
      Duration lostOfTable,
      Duration lostOfLedger) {
    List.copyOf(sockets).forEach(Socket::abort);
    database.restart(lostOfTable, lostOfLedger);
    limits =
        new Negotiated(
            OptionalInt.of(maxFrameBytes),
            OptionalLong.of(rowCap),
            rollback,
            false,
            Optional.empty());
  }

  /** The server as one process reaches it. */
  public Server connect(Faults faults) {
    return new Client(faults);
  }

  private static ConnectionClosedException lost() {
    return new ConnectionClosedException(ConnectionClosedException.Reason.LOST, 1006, "lost", null);
  }

  private final class Client implements Server {
    private final Faults faults;
    private final Database remote;

    Client(Faults faults) {
      this.faults = faults;
      remote =
          (Database)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(), new Class<?>[] {Database.class}, this::request);
    }

    private Object request(Object proxy, Method method, Object[] arguments)
        throws ReflectiveOperationException {
      database.advance(Duration.ofMillis(1));
      faults.beforeRequest(false);
      Fate fate = method.getName().startsWith("write") ? faults.fate(false) : Fate.ACKNOWLEDGED;
      if (fate == Fate.ACKNOWLEDGED) {
        return method.invoke(database, arguments);
      }
      Runnable write = () -> database.write((WriterId) arguments[0], (LedgerEntry) arguments[1]);
      if (fate != Fate.LOST_ON_THE_WAY) {
        database.schedule(fate == Fate.DELAYED ? faults.delay() : Duration.ZERO, write);
      }
      throw lost();
    }

    @Override
    public IngressConnection connect() {
      Socket socket = new Socket(faults);
      sockets.add(socket);
      return IngressConnection.over(socket, CONFIG);
    }

    @Override
    public Future<?> inBackground(Runnable task) {
      task.run();
      return CompletableFuture.completedFuture(task);
    }

    @Override
    public void everySecond(Runnable task) {}

    @Override
    public void sleep(long millis) {
      // The retries' pauses are random, and must not decide what a seed does.
      database.advance(Duration.ofMillis(millis == 0 ? 0 : 1000));
    }

    @Override
    public Duration replyTimeout() {
      return Duration.ofSeconds(1);
    }

    @Override
    public TargetTable resolve(WriteSpec<?> spec, String name) {
      return new AssumedTargets().resolve(spec, name);
    }

    @Override
    public List<Column> addColumns(WriteSpec<?> spec, String table, List<Column> columns) {
      return columns;
    }

    @Override
    public List<TableSchema> check(
        List<LoggedTable> logged, WriteListener listener, Runnable onReplaced) {
      TableDefinition table = logged.get(0).definition();
      return List.of(
          new TableSchema(
              table.name(),
              1,
              TableSchema.Kind.TABLE,
              true,
              table.columns(),
              table.timestampColumn(),
              keys,
              "DAY"));
    }

    @Override
    public Database database() {
      return remote;
    }

    @Override
    public void closeQueries() {}

    @Override
    public void forgetCapabilities() {}

    @Override
    public void close() {}
  }

  private final class Socket implements WebSocket {
    private final Faults faults;
    private final Negotiated negotiated = limits;
    private final SymbolList symbols = new SymbolList();
    private final IngressFrameReader reader = new IngressFrameReader(symbols);
    private final List<Map<String, Object>> uncommitted = new ArrayList<>();
    private Listener listener;
    private long sequence = -1;
    private long lastPingMicros;

    Socket(Faults faults) {
      this.faults = faults;
    }

    @Override
    public void send(byte[] array, int offset, int length) {
      if (!isOpen() || length > negotiated.maxBatchBytes().orElseThrow()) {
        throw new AssertionError("a frame of " + length + " bytes should not have been sent");
      }
      sequence++;
      Frame frame = Frame.of(array, offset, length);
      if (frame.isRollback()) {
        uncommitted.clear();
        acknowledge();
        return;
      }
      symbols.addDelta(frame);
      if (frame.tableCount() > 0) {
        reader.tables(frame).forEach(this::append);
      }
      if (!frame.isDeferred()) {
        receiveCommit();
      }
    }

    private void receiveCommit() {
      database.advance(Duration.ofMillis(1));
      faults.beforeRequest(true);
      Fate fate = isOpen() ? faults.fate(true) : Fate.LOST_ON_THE_WAY;
      if (fate == Fate.DELAYED) {
        database.schedule(faults.delay(), this::commitUnlessIdle);
      } else if (fate != Fate.LOST_ON_THE_WAY && commitUnlessIdle() && fate == Fate.ACKNOWLEDGED) {
        acknowledge();
        return;
      }
      abort();
    }

    private boolean commitUnlessIdle() {
      long silentMicros = database.clock().micros() - lastPingMicros;
      boolean alive = silentMicros < SimulatedDatabase.IDLE_TIMEOUT.toNanos() / 1000;
      if (alive) {
        commit();
      }
      return alive;
    }

    private void append(TableBlock block) {
      for (int row = 0; row < block.rowCount(); row++) {
        Map<String, Object> values = new HashMap<>();
        for (ColumnView column : block.columns()) {
          values.put(column.name(), column.getObject(row));
        }
        uncommitted.add(values);
      }
      if (uncommitted.size() >= negotiated.maxUncommittedRows().orElseThrow()) {
        commit();
      }
    }

    private void commit() {
      database.append(uncommitted);
      uncommitted.clear();
    }

    private void acknowledge() {
      ByteWriter ok = new ByteWriter();
      ok.writeByte(0);
      ok.writeLong(sequence);
      ok.writeShort(0);
      listener.onMessage(Message.copyOf(ok.toByteArray()));
    }

    @Override
    public void send(byte[] array, int offset, int length, long timeoutMillis) {
      send(array, offset, length);
    }

    @Override
    public void ping(long token) {
      lastPingMicros = database.clock().micros();
      listener.onMessage(Message.pong(token));
    }

    @Override
    public void listen(Listener replies) {
      listener = replies;
    }

    @Override
    public Message receive(long timeoutMillis) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Endpoint endpoint() {
      return CONFIG.endpoints().get(0);
    }

    @Override
    public String header(String name) {
      return null;
    }

    @Override
    public Negotiated negotiated() {
      return negotiated;
    }

    @Override
    public boolean isOpen() {
      return sockets.contains(this);
    }

    @Override
    public void close() {
      abort();
    }

    @Override
    public void abort() {
      if (sockets.remove(this)) {
        listener.onClosed(lost());
      }
    }
  }
}
