package io.qwp.server.egress;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.questdb.std.IntList;
import io.qwp.server.wire.WireWriter;
import java.util.Arrays;

/**
 * The symbol dictionary of one query connection: the entries that the client already has, followed
 * by those for the next batch.
 */
final class ResultDictionary {
  private static final int SOFT_MAX_BYTES = 8 * 1024 * 1024;

  /**
   * The entries' UTF-8, back to back. One object per entry would cause too much garbage collection.
   */
  private final ByteBuf entries = Unpooled.buffer();

  private final IntList ends = new IntList();

  /**
   * An open-addressing hash table. A slot has the entry's hash in its high half and its id plus 1
   * in its low half; 0 marks a free slot.
   */
  private long[] slots = new long[256];

  private int sent;
  private int withdrawals;

  int idOf(String symbol) {
    byte[] utf8 = symbol.getBytes(UTF_8);
    int hash = symbol.hashCode();
    int slot = firstSlot(hash);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int id = (int) slots[slot] - 1;
      if (hashIn(slots[slot]) == hash
          && Arrays.equals(entries.array(), start(id), start(id + 1), utf8, 0, utf8.length)) {
        return id;
      }
    }
    ends.add(entries.writeBytes(utf8).writerIndex());
    slots[slot] = (long) hash << Integer.SIZE | ends.size();
    if (2 * ends.size() > slots.length) {
      reindex(2 * slots.length);
    }
    return ends.size() - 1;
  }

  void writeDelta(ByteBuf out) {
    WireWriter.varint(out, sent);
    WireWriter.varint(out, ends.size() - sent);
    for (int id = sent; id < ends.size(); id++) {
      int length = start(id + 1) - start(id);
      WireWriter.varint(out, length);
      out.writeBytes(entries.array(), start(id), length);
    }
  }

  /** Records that the last delta has been sent. */
  void markSent() {
    sent = ends.size();
  }

  /** Forgets the entries of a batch that will not be sent. */
  void withdrawUnsent() {
    if (ends.size() > sent) {
      entries.writerIndex(start(sent));
      ends.setPos(sent);
      reindex(slots.length);
      withdrawals++;
    }
  }

  /** Returns a counter that changes whenever previously assigned ids may have become invalid. */
  int withdrawals() {
    return withdrawals;
  }

  boolean isEmpty() {
    return ends.size() == 0;
  }

  boolean isFull(int maxEntries) {
    return ends.size() >= maxEntries || start(sent) >= SOFT_MAX_BYTES;
  }

  void clear() {
    sent = 0;
    withdrawUnsent();
  }

  /** Fills a new table with the entries that are still there. */
  private void reindex(int slotCount) {
    long[] old = slots;
    slots = new long[slotCount];
    for (long entry : old) {
      if (entry != 0 && (int) entry <= ends.size()) {
        int slot = firstSlot(hashIn(entry));
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slotCount - 1);
        }
        slots[slot] = entry;
      }
    }
  }

  private int start(int id) {
    return id == 0 ? 0 : ends.getQuick(id - 1);
  }

  private int firstSlot(int hash) {
    return (hash * 0x9E3779B9) >>> (Integer.numberOfLeadingZeros(slots.length) + 1);
  }

  private static int hashIn(long slot) {
    return (int) (slot >> Integer.SIZE);
  }
}
