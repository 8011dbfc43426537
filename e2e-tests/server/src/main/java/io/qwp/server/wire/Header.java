package io.qwp.server.wire;

/** The twelve bytes that start every ingress message and every message of a result. */
public record Header(int flags, int tableCount, int payloadLength) {
  public static final int SIZE = 12;
  public static final int MAGIC = 0x31505751;
  public static final int VERSION = 1;

  public static final int DEFER_COMMIT = 0x01;
  public static final int DURABLE_ACK_POLL = 0x02;
  public static final int GORILLA = 0x04;
  public static final int DELTA_DICTIONARY = 0x08;
  public static final int ZSTD = 0x10;
  public static final int ROLLBACK = 0x20;

  /** Reads a header and confines the reader to the payload that it announces. */
  public static Header read(WireReader in) {
    if (in.i32() != MAGIC) {
      throw Status.PARSE_ERROR.because("invalid magic");
    }
    int version = in.u8();
    if (version != VERSION) {
      throw Status.PARSE_ERROR.because("unsupported version " + version);
    }
    int flags = in.u8();
    int tableCount = in.u16();
    int payloadLength = in.i32();
    in.confine(Integer.toUnsignedLong(payloadLength));
    return new Header(flags, tableCount, payloadLength);
  }

  public boolean has(int flag) {
    return (flags & flag) != 0;
  }
}
