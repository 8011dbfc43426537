package io.qwp.beam.internal.read;

import io.qwp.beam.internal.types.Packets;
import io.qwp.beam.internal.types.RowCodec;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.Row;

/**
 * A batch of rows in time order, with their timestamps. Runners interrupt a splittable {@code DoFn}
 * after a fixed number of outputs (100 on the direct runner), and each interruption costs a new
 * query. Emitting chunks instead of rows makes interruptions rare.
 *
 * @param millis the timestamp of each row; the array may be longer than {@code rows}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record RowChunk(List<Row> rows, long[] millis) {

  void emit(DoFn.OutputReceiver<RowChunk> out) {
    if (!rows.isEmpty()) {
      out.outputWithTimestamp(this, org.joda.time.Instant.ofEpochMilli(millis[0]));
    }
  }

  /** Emits the rows of a chunk. */
  static final class Unpack<T> extends DoFn<RowChunk, T> {
    private static final long serialVersionUID = 1L;

    private final SerializableFunction<Row, T> fromRow;

    Unpack(SerializableFunction<Row, T> fromRow) {
      this.fromRow = fromRow;
    }

    @ProcessElement
    public void unpack(ProcessContext context) {
      RowChunk chunk = context.element();
      for (int i = 0; i < chunk.rows.size(); i++) {
        context.outputWithTimestamp(
            fromRow.apply(chunk.rows.get(i)), org.joda.time.Instant.ofEpochMilli(chunk.millis[i]));
      }
    }
  }

  /** Encodes a chunk. A runner needs this only when it copies or stores one. */
  static final class ChunkCoder extends CustomCoder<RowChunk> {
    private static final long serialVersionUID = 1L;

    private final Schema schema;

    ChunkCoder(Schema schema) {
      this.schema = schema;
    }

    @Override
    public void encode(RowChunk chunk, OutputStream stream) throws IOException {
      RowCodec codec = new RowCodec(schema);
      ByteWriter out = Packets.start();
      out.writeInt(chunk.rows.size());
      for (int i = 0; i < chunk.rows.size(); i++) {
        out.writeLong(chunk.millis[i]);
        codec.write(chunk.rows.get(i), out);
      }
      ByteArrayCoder.of().encode(out.toByteArray(), stream);
    }

    @Override
    public RowChunk decode(InputStream stream) throws IOException {
      RowCodec codec = new RowCodec(schema);
      ByteReader in = Packets.open(ByteArrayCoder.of().decode(stream));
      long[] millis = new long[in.readInt()];
      List<Row> rows = new ArrayList<>(millis.length);
      for (int i = 0; i < millis.length; i++) {
        millis[i] = in.readLong();
        rows.add(codec.read(in));
      }
      return new RowChunk(rows, millis);
    }
  }
}
