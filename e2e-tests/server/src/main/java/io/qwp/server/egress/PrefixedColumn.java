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
    // A precision is a varint, but never more than 60.
    super.writeValues(out.writeByte(prefix), from, to, dictionary);
  }
}
