package io.qwp.server.egress;

import io.netty.buffer.ByteBuf;
import io.qwp.server.wire.WireWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The symbols of one egress connection: those the client knows, then those of the next batch. */
final class ResultDictionary {
  private static final int SOFT_MAX_BYTES = 8 * 1024 * 1024;

  private final Map<String, Integer> ids = new HashMap<>();
  private final List<String> entries = new ArrayList<>();
  private int sent;
  private long sentBytes;
  private int deltaBytes;
  private int withdrawals;

  int idOf(String symbol) {
    Integer id = ids.putIfAbsent(symbol, entries.size());
    if (id != null) {
      return id;
    }
    entries.add(symbol);
    return entries.size() - 1;
  }

  void writeDelta(ByteBuf out) {
    WireWriter.varint(out, sent);
    WireWriter.varint(out, entries.size() - sent);
    int start = out.writerIndex();
    entries.subList(sent, entries.size()).forEach(symbol -> WireWriter.string(out, symbol));
    deltaBytes = out.writerIndex() - start;
  }

  /** Notes that the delta last written has gone out. */
  void markSent() {
    sent = entries.size();
    sentBytes += deltaBytes;
  }

  /** Forgets the entries of a batch that will not be sent. */
  void withdrawUnsent() {
    List<String> unsent = entries.subList(sent, entries.size());
    if (!unsent.isEmpty()) {
      unsent.forEach(ids::remove);
      unsent.clear();
      withdrawals++;
    }
  }

  /** Returns a number that changes whenever ids handed out earlier may have become wrong. */
  int withdrawals() {
    return withdrawals;
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  boolean isFull(int maxEntries) {
    return entries.size() >= maxEntries || sentBytes >= SOFT_MAX_BYTES;
  }

  void clear() {
    sent = 0;
    sentBytes = 0;
    withdrawUnsent();
  }
}
