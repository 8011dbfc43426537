package io.qwp.testkit;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A WebSocket frame of either direction, exactly as it was on the wire. */
final class RawFrame {
  private static final int MAX_HEADER_BYTES = 14;
  private static final int MASK_BYTES = 4;

  private final byte[] bytes;
  private final int payloadStart;

  private RawFrame(byte[] bytes, int payloadStart) {
    this.bytes = bytes;
    this.payloadStart = payloadStart;
  }

  static RawFrame read(DataInputStream in) throws IOException {
    byte[] header = new byte[MAX_HEADER_BYTES];
    in.readFully(header, 0, 2);
    int shortLength = header[1] & 0x7F;
    int lengthBytes = shortLength == 127 ? 8 : shortLength == 126 ? 2 : 0;
    int headerBytes = 2 + lengthBytes + (header[1] < 0 ? MASK_BYTES : 0);
    in.readFully(header, 2, headerBytes - 2);
    int length =
        switch (lengthBytes) {
          case 8 -> Math.toIntExact(ByteBuffer.wrap(header).getLong(2));
          case 2 -> ByteBuffer.wrap(header).getChar(2);
          default -> shortLength;
        };
    byte[] bytes = Arrays.copyOf(header, headerBytes + length);
    in.readFully(bytes, headerBytes, length);
    return new RawFrame(bytes, headerBytes);
  }

  byte[] bytes() {
    return bytes;
  }

  int opcode() {
    return bytes[0] & 0x0F;
  }

  /** Returns the unmasked payload. */
  byte[] payload() {
    byte[] payload = Arrays.copyOfRange(bytes, payloadStart, bytes.length);
    if (bytes[1] < 0) {
      for (int i = 0; i < payload.length; i++) {
        payload[i] ^= bytes[payloadStart - MASK_BYTES + (i & 3)];
      }
    }
    return payload;
  }
}
