package io.qwp.server.egress;

import io.netty.buffer.ByteBuf;
import io.qwp.server.wire.Header;
import io.qwp.server.wire.Rejection;
import io.qwp.server.wire.WireWriter;

/** Frames the messages that a server sends on an egress connection. */
final class Messages {
  static final int RESULT_BATCH = 0x11;
  static final int SERVER_INFO = 0x18;

  private static final int RESULT_END = 0x12;
  private static final int QUERY_ERROR = 0x13;
  private static final int EXEC_DONE = 0x16;
  private static final int CACHE_RESET = 0x17;
  private static final int SYMBOL_CACHE = 0x01;
  private static final int FLAGS_OFFSET = 5;
  private static final int LENGTH_OFFSET = 8;

  private Messages() {}

  /** Writes a header, to be completed by {@link #finish}, and the kind. */
  static ByteBuf start(ByteBuf out, int kind) {
    out.writeIntLE(Header.MAGIC).writeByte(Header.VERSION).writeByte(0);
    return out.writeShortLE(kind == RESULT_BATCH ? 1 : 0).writeIntLE(0).writeByte(kind);
  }

  static ByteBuf finish(ByteBuf message, int flags) {
    message.setByte(FLAGS_OFFSET, flags);
    return message.setIntLE(LENGTH_OFFSET, message.writerIndex() - Header.SIZE);
  }

  static ByteBuf resultEnd(ByteBuf out, long requestId, long lastBatch, long rows) {
    start(out, RESULT_END).writeLongLE(requestId);
    WireWriter.varint(out, lastBatch);
    WireWriter.varint(out, rows);
    return finish(out, 0);
  }

  static ByteBuf execDone(ByteBuf out, long requestId, int operation, long rowsAffected) {
    start(out, EXEC_DONE).writeLongLE(requestId).writeByte(operation);
    WireWriter.varint(out, rowsAffected);
    return finish(out, 0);
  }

  static ByteBuf queryError(ByteBuf out, long requestId, Rejection rejection) {
    start(out, QUERY_ERROR).writeLongLE(requestId).writeByte(rejection.status().code());
    rejection.writeText(out);
    return finish(out, 0);
  }

  static ByteBuf cacheReset(ByteBuf out) {
    return finish(start(out, CACHE_RESET).writeByte(SYMBOL_CACHE), 0);
  }
}
