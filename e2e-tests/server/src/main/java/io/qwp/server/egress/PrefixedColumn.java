package io.qwp.server.egress;

import io.netty.buffer.ByteBuf;
import io.qwp.server.wire.WireType;

/** A decimal or geohash column, which states its scale or precision in every batch. */
final class PrefixedColumn extends FixedColumn {
  private final int prefix;

  PrefixedColumn(WireType type, int width, int prefix, ValueReader reader) {
    super(type, width, reader);
    this.prefix = prefix;
  }

  @Override
  void writeValues(ByteBuf out, int from, int to, ResultDictionary dictionary) {
    // The precision is a varint, but it is at most 60 and so fits one byte.
    super.writeValues(out.writeByte(prefix), from, to, dictionary);
  }
}
