package io.qwp.server.egress;

import com.github.luben.zstd.Zstd;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.qwp.server.wire.Header;
import io.qwp.server.wire.Memory;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireWriter;

/** Turns staged rows into RESULT_BATCH messages, within one connection's limits. */
record BatchEncoder(int maxRows, int maxBytes, int zstdLevel) {
  private static final int WEBSOCKET_HEADER_BYTES = 10;
  private static final int PLAIN = Header.GORILLA | Header.DELTA_DICTIONARY;

  /** The default allocator does not pool buffers as large as a batch. */
  private static final ByteBufAllocator BUFFERS = PooledByteBufAllocator.DEFAULT;

  /** Encodes as many staged rows as fit the send buffer, and removes them. */
  ByteBuf encode(long requestId, long batch, StagedRows staged, ResultDictionary dictionary) {
    ByteBuf message = BUFFERS.directBuffer();
    ByteBuf table = BUFFERS.directBuffer(sizeHint(staged));
    try {
      Messages.start(message, Messages.RESULT_BATCH).writeLongLE(requestId);
      WireWriter.varint(message, batch);
      int bodyStart = message.writerIndex();
      int rows = staged.count();
      while (true) {
        writeTable(table.clear(), batch == 0, staged, rows, dictionary);
        dictionary.writeDelta(message.writerIndex(bodyStart));
        long size = WEBSOCKET_HEADER_BYTES + (long) message.writerIndex() + table.writerIndex();
        if (size <= maxBytes) {
          break;
        }
        dictionary.withdrawUnsent();
        if (rows <= 1) {
          throw Status.LIMIT_EXCEEDED.because(
              "a single row exceeds the send buffer [size=" + size + ", limit=" + maxBytes + ']');
        }
        rows = (int) Math.max(1, rows * (maxBytes * 0.99) / size);
      }
      dictionary.markSent();
      staged.remove(rows);
      message.writeBytes(table);
      boolean compressed = zstdLevel > 0 && compress(message, bodyStart, table.clear());
      return Messages.finish(message, compressed ? PLAIN | Header.ZSTD : PLAIN).retain();
    } finally {
      table.release();
      message.release();
    }
  }

  private int sizeHint(StagedRows staged) {
    long bytes = staged.count() * (staged.fixedBytesPerRow() + 16L) + staged.variableBytes();
    return (int) Math.min(maxBytes, 256 + bytes);
  }

  private static void writeTable(
      ByteBuf out, boolean withSchema, StagedRows staged, int rows, ResultDictionary dictionary) {
    WireWriter.string(out, "");
    WireWriter.varint(out, rows);
    if (withSchema) {
      staged.writeSchema(out);
    }
    staged.writeColumns(out, rows, dictionary);
  }

  /** Replaces the body by its zstd frame, if that is smaller. */
  private boolean compress(ByteBuf message, int bodyStart, ByteBuf scratch) {
    int length = message.writerIndex() - bodyStart;
    int bound = (int) Zstd.compressBound(length);
    long target = Memory.reserve(scratch, bound);
    long size =
        Zstd.compressUnsafe(target, bound, message.memoryAddress() + bodyStart, length, zstdLevel);
    if (Zstd.isError(size) || size >= length) {
      return false;
    }
    Memory.append(message.writerIndex(bodyStart), target, (int) size);
    return true;
  }
}
