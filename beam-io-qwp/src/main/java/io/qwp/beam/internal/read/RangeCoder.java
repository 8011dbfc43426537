package io.qwp.beam.internal.read;

import io.qwp.client.table.scan.internal.position.PositionCodec;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.CountedRange;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.AtomicCoder;

/** Encodes a time range and its estimated number of rows. */
final class RangeCoder extends AtomicCoder<CountedRange> {
  private static final long serialVersionUID = 1L;

  @Override
  public void encode(CountedRange range, OutputStream stream) throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    PositionCodec.write(RangePosition.of(range.range()), out);
    out.writeLong(range.rows());
  }

  @Override
  public CountedRange decode(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    return new CountedRange(((RangePosition) PositionCodec.read(in)).range(), in.readLong());
  }
}
