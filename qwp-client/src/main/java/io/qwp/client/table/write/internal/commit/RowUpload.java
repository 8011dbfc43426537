package io.qwp.client.table.write.internal.commit;

import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.frames.FrameCutter;
import io.qwp.client.codec.internal.frames.RowCopier;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.table.write.internal.link.CommitGate;
import io.qwp.client.table.write.internal.link.Connections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends decoded rows, uncommitted, over a connection that it opens when it needs one. */
final class RowUpload implements AutoCloseable {
  private final Connections connections;
  private final FrameCutter cutter = new FrameCutter(new FrameEncoder());
  private final SymbolInterner symbols = new SymbolInterner();
  private @Nullable IngressConnection connection;
  private int sentSymbols;
  private long uncommittedRows;

  RowUpload(Connections connections) {
    this.connections = connections;
  }

  IngressConnection connection() {
    if (connection == null) {
      connection = connections.open();
    }
    return connection;
  }

  /** For the buffers that are passed to {@link #send(TableBuffer)}. */
  SymbolInterner symbols() {
    return symbols;
  }

  /** How many more rows can be sent before the server commits automatically. */
  int room() {
    long cap = Math.max(1, connection().maxUncommittedRows() - 1);
    return (int) Math.min(cap - uncommittedRows, Integer.MAX_VALUE);
  }

  void send(TableBlock block, int fromRow, int toRow) {
    TableBuffer rows = new TableBuffer(block.name(), symbols);
    RowCopier.copy(block, fromRow, toRow, rows);
    send(rows);
  }

  void send(TableBuffer rows) {
    IngressConnection socket = connection();
    cutter.cut(
        List.of(rows),
        sentSymbols,
        socket.maxFrameBytes(),
        true,
        part -> {
          if (part.length() > socket.maxFrameBytes()) {
            throw new SizeLimitException(
                SizeLimitException.Limit.ROW,
                "it is larger than the %d bytes that the server takes in one message"
                    .formatted(socket.maxFrameBytes()));
          }
          socket.send(part, symbols.entries());
        });
    sentSymbols = symbols.size();
    uncommittedRows += rows.rowCount();
  }

  boolean holdsRows() {
    return uncommittedRows > 0;
  }

  void commit(CommitGate gate) {
    gate.commit(connection());
    uncommittedRows = 0;
  }

  /** Discards the uncommitted rows. The next ones go over a new connection. */
  void discard() {
    if (connection != null) {
      connections.close(connection);
      connection = null;
    }
    symbols.clear();
    sentSymbols = 0;
    uncommittedRows = 0;
  }

  @Override
  public void close() {
    discard();
  }
}
