package io.qwp.server.ingress;

import io.netty.buffer.ByteBuf;
import io.questdb.cairo.TableToken;
import io.qwp.server.engine.Uploads;
import io.qwp.server.net.WebSocket;
import io.qwp.server.wire.Rejection;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireWriter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Encodes the replies of one ingress connection, and tracks which commits still need a durable
 * acknowledgement.
 */
final class Replies {
  private final WebSocket socket;
  private final List<Status> durableTiers;
  private final Uploads uploads;
  private final Map<String, Long> awaitingLocal = new LinkedHashMap<>();
  private final Map<String, Long> awaitingUpload = new LinkedHashMap<>();
  private final Map<String, Long> highestReported = new HashMap<>();
  private final Map<TableToken, Long> offsets = new HashMap<>();

  /** The window in which the transactions that await an upload were committed. */
  private long window;

  /**
   * Each tier is the status byte of one kind of durable acknowledgement that the handshake granted.
   */
  Replies(WebSocket socket, List<Status> durableTiers, Uploads uploads) {
    this.uploads = uploads;
    this.socket = socket;
    this.durableTiers = durableTiers;
  }

  boolean hasDurableAcks() {
    return !durableTiers.isEmpty();
  }

  void serverInfo(int maxFrameBytes) {
    socket.send(start(Status.SERVER_INFO).writeIntLE(maxFrameBytes).writeBoolean(hasDurableAcks()));
  }

  void ok(long sequence, Map<TableToken, Long> advanced) {
    Map<String, Long> entries = new LinkedHashMap<>();
    advanced.entrySet().stream()
        .sorted(Comparator.comparingInt(entry -> entry.getKey().getTableId()))
        .forEach(
            entry ->
                entries.put(
                    entry.getKey().getTableName(), rising(entry.getKey(), entry.getValue())));
    if (durableTiers.contains(Status.LOCAL_DURABLE_ACK)) {
      awaitingLocal.putAll(entries);
    }
    if (durableTiers.contains(Status.DURABLE_ACK)) {
      if (awaitingUpload.isEmpty()) {
        window = uploads.window();
      }
      awaitingUpload.putAll(entries);
    }
    socket.send(writeEntries(start(Status.OK).writeLongLE(sequence), entries));
  }

  /** Sends durable acknowledgements for the transactions that earlier OKs listed. */
  void durableProgress() {
    report(Status.LOCAL_DURABLE_ACK, awaitingLocal);
    if (uploads.window() > window) {
      report(Status.DURABLE_ACK, awaitingUpload);
    }
  }

  private void report(Status tier, Map<String, Long> durable) {
    if (!durable.isEmpty()) {
      socket.send(writeEntries(start(tier), durable));
      durable.clear();
    }
  }

  void error(long sequence, Rejection rejection) {
    ByteBuf reply = start(rejection.status()).writeLongLE(sequence);
    rejection.writeText(reply);
    socket.send(reply);
  }

  /**
   * With durable acknowledgements, the transaction numbers for a table name must keep rising, even
   * if the table is dropped and created again.
   */
  private long rising(TableToken table, long seqTxn) {
    if (!hasDurableAcks()) {
      return seqTxn;
    }
    String name = table.getTableName();
    long reported =
        seqTxn + offsets.computeIfAbsent(table, first -> highestReported.getOrDefault(name, 0L));
    highestReported.put(name, reported);
    return reported;
  }

  private ByteBuf start(Status status) {
    return socket.buffer().writeByte(status.code());
  }

  private static ByteBuf writeEntries(ByteBuf reply, Map<String, Long> entries) {
    reply.writeShortLE(entries.size());
    entries.forEach(
        (table, seqTxn) -> {
          WireWriter.string16(reply, table);
          reply.writeLongLE(seqTxn);
        });
    return reply;
  }
}
