package io.qwp.beam;

import io.qwp.beam.internal.types.PackedText;
import io.qwp.beam.internal.types.Packets;
import io.qwp.beam.internal.types.RowCodec;
import io.qwp.client.codec.ByteReader;
import io.qwp.client.codec.ByteWriter;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the rows of a packet. A row comes with all that is decided before the write, and so
 * is the same in each attempt: its id, its time if it needs one, and its table.
 */
final class PackedRow {
  private final ByteReader packet;
  private long id;
  private long epochMicros;
  private @Nullable String table;
  private int offset;
  private int length;

  /** Starts before the first row. */
  PackedRow(byte[] packet) {
    this.packet = Packets.open(packet);
  }

  static void write(
      ByteWriter packet,
      long id,
      long epochMicros,
      @Nullable String table,
      RowCodec codec,
      Row row) {
    packet.writeLong(id);
    packet.writeLong(epochMicros);
    packet.writeByte(table == null ? 0 : 1);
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
    epochMicros = packet.readLong();
    table = packet.readU8() == 0 ? null : PackedText.read(packet);
    length = packet.readInt();
    offset = packet.skip(length);
    return true;
  }

  long id() {
    return id;
  }

  long epochMicros() {
    return epochMicros;
  }

  /** Null for the default table. */
  @Nullable String table() {
    return table;
  }

  /** The row's values, as a {@link RowCodec} wrote them. */
  ByteReader fields() {
    return new ByteReader(packet.array(), offset, length);
  }
}
