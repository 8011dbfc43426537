package io.qwp.beam.internal.write;

import io.qwp.beam.internal.types.PackedText;
import io.qwp.beam.internal.types.Packets;
import io.qwp.beam.internal.types.RowCodec;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import java.util.Objects;
import java.util.zip.Checksum;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the rows of a packet. Besides its values, each row carries everything that must be
 * the same when the write is retried: its id, the worker's clock, its event time and its table.
 */
final class PackedRow {
  /** The value that means that a row has no event time. */
  static final long NO_TIME = Long.MIN_VALUE;

  private static final int HAS_TABLE = 1;
  private static final int HAS_EVENT_TIME = 2;

  private final ByteReader packet;
  private long id;
  private long clockMicros;
  private long rowMicros;
  private @Nullable String table;
  private int offset;
  private int length;

  /** Creates a cursor that is positioned before the first row. */
  PackedRow(byte[] packet) {
    this.packet = Packets.open(packet);
  }

  /** Reads a packet in place, so nothing may be added to it meanwhile. */
  PackedRow(ByteWriter packet) {
    this.packet = Packets.open(packet.array(), packet.size());
  }

  static void write(
      ByteWriter packet,
      long id,
      long clockMicros,
      long eventMillis,
      @Nullable String table,
      RowCodec codec,
      Row row) {
    packet.writeLong(id);
    packet.writeLong(clockMicros);
    packet.writeByte(
        (table == null ? 0 : HAS_TABLE) | (eventMillis == NO_TIME ? 0 : HAS_EVENT_TIME));
    if (eventMillis != NO_TIME) {
      packet.writeLong(eventMillis);
    }
    if (table != null) {
      PackedText.write(table, packet);
    }
    packet.writeInt(0);
    int start = packet.size();
    codec.write(row, packet);
    packet.putInt(start - Integer.BYTES, packet.size() - start);
  }

  boolean next() {
    if (packet.remaining() == 0) {
      return false;
    }
    id = packet.readLong();
    clockMicros = packet.readLong();
    int flags = packet.readU8();
    rowMicros = (flags & HAS_EVENT_TIME) == 0 ? clockMicros : packet.readLong() * 1000;
    table = (flags & HAS_TABLE) == 0 ? null : PackedText.read(packet);
    length = packet.readInt();
    offset = packet.skip(length);
    return true;
  }

  long id() {
    return id;
  }

  long clockMicros() {
    return clockMicros;
  }

  /** The designated timestamp to use if no field of the row provides one. */
  long rowMicros() {
    return rowMicros;
  }

  /** A hash of the row's values and its table. */
  long hash(Checksum checksum) {
    checksum.reset();
    checksum.update(packet.array(), offset, length);
    return checksum.getValue() * (2L * Objects.hashCode(table) + 1);
  }

  /** The row's table, or null for the default table. */
  @Nullable String table() {
    return table;
  }

  /** The row's values, as a {@link RowCodec} wrote them. */
  ByteReader fields() {
    return new ByteReader(packet.array(), offset, length);
  }
}
