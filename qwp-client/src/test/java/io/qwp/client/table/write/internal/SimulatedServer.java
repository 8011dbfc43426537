package io.qwp.client.table.write.internal;

import io.qwp.client.codec.ByteWriter;
import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameReader;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.TableBlock;
import io.qwp.client.config.Endpoint;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.TableDefinition;
import io.qwp.client.table.schema.TableLayout;
import io.qwp.client.table.schema.TableSchema;
import io.qwp.client.table.write.WriteListener;
import io.qwp.client.table.write.WriteSpec;
import io.qwp.client.transport.Message;
import io.qwp.client.transport.Negotiated;
import io.qwp.client.transport.WebSocket;
import io.qwp.server.net.Listener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * One deduplicating table behind sockets that answer at once, on the caller's thread. It commits at
 * its row cap and drops what a lost connection holds, as QuestDB does.
 */
public final class SimulatedServer implements Server {
  /** What befalls a commit frame. */
  public enum Fate {
    ACKNOWLEDGED,
    LOST_ON_THE_WAY,
    REPLY_LOST
  }

  private static final QwpConfig CONFIG = QwpConfig.parse("ws::addr=127.0.0.1:1;");

  private final List<String> keys;
  private final Supplier<Fate> fates;
  private final Map<List<Object>, Map<String, Object>> table = new HashMap<>();
  private final List<Socket> sockets = new ArrayList<>();
  private Negotiated limits = Negotiated.NOTHING;

  /** The designated timestamp is the same in all rows, so it is not among the keys. */
  public SimulatedServer(List<String> keys, Supplier<Fate> fates) {
    this.keys = keys;
    this.fates = fates;
  }

  public Collection<Map<String, Object>> rows() {
    return table.values();
  }

  public int openConnections() {
    return sockets.size();
  }

  public void restart(int maxFrameBytes, long rowCap, boolean rollback) {
    List.copyOf(sockets).forEach(Socket::abort);
    limits =
        new Negotiated(
            OptionalInt.of(maxFrameBytes),
            OptionalLong.of(rowCap),
            rollback,
            false,
            Optional.empty());
  }

  @Override
  public IngressConnection connect() {
    Socket socket = new Socket();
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
  public Duration replyTimeout() {
    return Duration.ofSeconds(1);
  }

  @Override
  public Target resolve(WriteSpec<?> spec, String name) {
    List<Column> fields = spec.shape().fields();
    Map<Integer, Column> columns = new HashMap<>();
    fields.forEach(field -> columns.put(columns.size(), field));
    Column timestamp = fields.get(spec.shape().timestampField());
    List<Column> all = new ArrayList<>(fields);
    all.add(new Column(TableSchema.ROW_ID, ColumnType.LONG));
    TableDefinition definition =
        new TableDefinition(name, all, timestamp.name(), List.of(), TableLayout.DEFAULT);
    return new Target(
        new LoggedTable(1, definition),
        columns,
        timestamp,
        fields.indexOf(timestamp),
        TableSchema.ROW_ID);
  }

  @Override
  public void check(List<LoggedTable> logged, WriteListener listener, Runnable onReplaced) {}

  @Override
  public void closeQueries() {}

  @Override
  public void forgetCapabilities() {}

  @Override
  public void close() {}

  private final class Socket implements WebSocket {
    private final Negotiated negotiated = limits;
    private final SymbolList symbols = new SymbolList();
    private final FrameReader reader = new FrameReader(symbols);
    private final List<Map<String, Object>> uncommitted = new ArrayList<>();
    private Listener listener;
    private long sequence = -1;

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
        Fate fate = fates.get();
        if (fate != Fate.LOST_ON_THE_WAY) {
          commit();
        }
        if (fate == Fate.ACKNOWLEDGED) {
          acknowledge();
        } else {
          abort();
        }
      }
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
      uncommitted.forEach(row -> table.put(keys.stream().map(row::get).toList(), row));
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
        listener.onClosed(
            new ConnectionClosedException(
                ConnectionClosedException.Reason.LOST, 1006, "lost", null));
      }
    }
  }
}
