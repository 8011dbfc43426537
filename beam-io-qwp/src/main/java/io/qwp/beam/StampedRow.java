package io.qwp.beam;

import io.qwp.client.codec.ByteReader;
import io.qwp.client.codec.ByteWriter;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * A row with all that is decided before the write, and so is the same in each attempt.
 *
 * @param table null for the default table
 */
record StampedRow(Row row, @Nullable String table, long id, long epochMicros) {

  void write(RowCodec codec, ByteWriter out) {
    out.writeLong(id);
    out.writeLong(epochMicros);
    out.writeByte(table == null ? 0 : 1);
    if (table != null) {
      RowCodec.writeText(out, table);
    }
    codec.write(row, out);
  }

  static StampedRow read(RowCodec codec, ByteReader in) {
    long id = in.readLong();
    long epochMicros = in.readLong();
    String table = in.readU8() == 0 ? null : RowCodec.readText(in);
    return new StampedRow(codec.read(in), table, id, epochMicros);
  }
}
