package io.qwp.server.egress;

import io.netty.buffer.ByteBuf;
import io.qwp.server.settings.Role;
import io.qwp.server.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/**
 * The first message of an egress connection.
 *
 * @param zstdLevel 0 for no compression; null if the client can learn it from a response header
 */
record ServerInfo(
    Role role,
    long clockNanos,
    @Nullable String zone,
    boolean queryFlags,
    @Nullable Integer zstdLevel) {
  private static final int HAS_ZONE = 0x01;
  private static final int HAS_QUERY_FLAGS = 0x02;
  private static final int HAS_COMPRESSION = 0x04;

  ByteBuf encode(ByteBuf out) {
    int capabilities =
        (zone != null ? HAS_ZONE : 0)
            | (queryFlags ? HAS_QUERY_FLAGS : 0)
            | (zstdLevel != null ? HAS_COMPRESSION : 0);
    Messages.start(out, Messages.SERVER_INFO).writeByte(role.code());
    out.writeLongLE(0).writeIntLE(capabilities).writeLongLE(clockNanos);
    WireWriter.string16(out, "questdb");
    WireWriter.string16(out, "");
    if (zone != null) {
      WireWriter.string16(out, zone);
    }
    if (zstdLevel != null) {
      out.writeBoolean(zstdLevel > 0).writeByte(zstdLevel);
    }
    return Messages.finish(out, 0);
  }
}
