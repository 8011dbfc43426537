package io.qwp.client.internal.bytes;

import io.qwp.client.error.ProtocolException;

/** The twelve bytes that open an ingress message, and any message that answers a query. */
public record MessageHeader(int flags, int tableCount) {
  /** "QWP1". */
  public static final int MAGIC = 0x31505751;

  public static final int VERSION = 1;
  public static final int GORILLA = 0x04;
  public static final int DELTA_SYMBOLS = 0x08;
  public static final int ZSTD = 0x10;

  /** Reads the header, and checks that its payload is exactly the rest of {@code in}. */
  public static MessageHeader read(ByteReader in) {
    if (in.readInt() != MAGIC) {
      throw new ProtocolException("the message does not start with QWP1");
    }
    int version = in.readU8();
    if (version != VERSION) {
      throw new ProtocolException("expected QWP version " + VERSION + ", but got " + version);
    }
    MessageHeader header = new MessageHeader(in.readU8(), in.readU16());
    long payload = Integer.toUnsignedLong(in.readInt());
    if (payload != in.remaining()) {
      throw new ProtocolException(
          "the header announces %d bytes, but %d follow".formatted(payload, in.remaining()));
    }
    return header;
  }

  public boolean has(int flag) {
    return (flags & flag) != 0;
  }
}
