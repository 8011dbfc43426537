package io.qwp.server.net;

import io.netty.buffer.ByteBuf;
import io.qwp.server.wire.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Cuts client frames out of a receive buffer and unmasks them in place. Netty's own decoder cannot
 * be used: it answers malformed frames with a CLOSE, where QuestDB just drops the connection.
 */
final class FrameDecoder {
  static final int CONTINUATION = 0x0;
  static final int TEXT = 0x1;
  static final int BINARY = 0x2;
  static final int CLOSE = 0x8;
  static final int PING = 0x9;
  static final int PONG = 0xA;

  /** Pseudo-opcodes, which report a frame that cannot be read. */
  static final int MALFORMED = -1;

  static final int TOO_LARGE = -2;

  private static final int MASK_BYTES = 4;
  private static final int MAX_CONTROL_BYTES = 125;

  /** A frame whose payload stays valid until the buffer is next written or compacted. */
  record Frame(int opcode, boolean isFinal, long address, int length) {}

  private FrameDecoder() {}

  /** Consumes the next frame, or returns null if it has not fully arrived. */
  static @Nullable Frame next(ByteBuf in, int maxPayload) {
    int start = in.readerIndex();
    if (in.readableBytes() < 2) {
      return null;
    }
    int first = in.getUnsignedByte(start);
    int second = in.getUnsignedByte(start + 1);
    int opcode = first & 0x0F;
    boolean isFinal = (first & 0x80) != 0;
    int shortLength = second & 0x7F;
    if ((first & 0x70) != 0 || (second & 0x80) == 0 || !isLegal(opcode, isFinal, shortLength)) {
      return new Frame(MALFORMED, true, 0, 0);
    }
    int lengthBytes = shortLength == 127 ? 8 : shortLength == 126 ? 2 : 0;
    int headerBytes = 2 + lengthBytes + MASK_BYTES;
    if (in.readableBytes() < headerBytes) {
      return null;
    }
    long length =
        switch (lengthBytes) {
          case 8 -> in.getLong(start + 2);
          case 2 -> in.getUnsignedShort(start + 2);
          default -> shortLength;
        };
    if (opcode < CLOSE && (length < 0 || length > maxPayload)) {
      return new Frame(TOO_LARGE, true, 0, 0);
    }
    if (in.readableBytes() < headerBytes + length) {
      return null;
    }
    long payload = in.memoryAddress() + start + headerBytes;
    unmask(payload, (int) length, Memory.getInt(payload - MASK_BYTES));
    in.skipBytes(headerBytes + (int) length);
    return new Frame(opcode, isFinal, payload, (int) length);
  }

  private static boolean isLegal(int opcode, boolean isFinal, int shortLength) {
    return switch (opcode) {
      case CONTINUATION, TEXT, BINARY -> true;
      case PING, PONG -> isFinal && shortLength <= MAX_CONTROL_BYTES;
      case CLOSE -> isFinal && shortLength <= MAX_CONTROL_BYTES && shortLength != 1;
      default -> false;
    };
  }

  private static void unmask(long payload, int length, int key) {
    if (key == 0) {
      return;
    }
    long wide = Integer.toUnsignedLong(key) * 0x1_0000_0001L;
    int whole = length & ~7;
    for (int i = 0; i < whole; i += Long.BYTES) {
      Memory.putLong(payload + i, Memory.getLong(payload + i) ^ wide);
    }
    for (int i = whole; i < length; i++) {
      Memory.putByte(payload + i, (byte) (Memory.getByte(payload + i) ^ (key >> (8 * (i & 3)))));
    }
  }
}
