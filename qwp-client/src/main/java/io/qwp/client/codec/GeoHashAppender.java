package io.qwp.client.codec;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.QwpType;

/** A GEOHASH column, all of whose values have one width. */
final class GeoHashAppender extends ColumnBuffer {
  private final ByteWriter values = new ByteWriter();
  private int bits = GeoHash.MAX_BITS;

  GeoHashAppender(TableBuffer table, String name) {
    super(table, name, QwpType.GEOHASH);
  }

  @Override
  public int parameter() {
    return bits;
  }

  @Override
  public void setParameter(int newBits) {
    if (newBits < 1 || newBits > GeoHash.MAX_BITS) {
      throw new IllegalArgumentException("a geohash has 1 to 60 bits, but got " + newBits);
    }
    if (newBits != bits && !isEmpty()) {
      throw new IllegalArgumentException(
          "the staged geohashes have %d bits, but this one has %d".formatted(bits, newBits));
    }
    bits = newBits;
  }

  @Override
  public void appendLong(long value) {
    if (value >>> bits != 0) {
      throw new IllegalArgumentException(value + " does not fit a geohash of " + bits + " bits");
    }
    if (begin(width())) {
      values.writeLowBytes(value, width());
    }
  }

  @Override
  void truncateValues(int count) {
    values.truncate(count * width());
  }

  @Override
  void writeValues(int from, int to, FrameEncoder encoder, ByteWriter out) {
    out.writeVarint(bits);
    out.writeBytes(values.array(), from * width(), (to - from) * width());
  }

  private int width() {
    return (bits + 7) / Byte.SIZE;
  }
}
