package io.qwp.client.codec;

import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.Internal;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.internal.bytes.LittleEndian;
import io.qwp.client.internal.bytes.MessageHeader;
import java.util.Arrays;

/** One whole ingress message: a view of a range of an array, which it does not copy. */
public final class Frame {
  public static final int HEADER_BYTES = 12;

  /** The largest message that the protocol allows. */
  public static final int MAX_BYTES = 16 << 20;

  public static final int FLAG_DEFER_COMMIT = 0x01;
  public static final int FLAG_GORILLA = MessageHeader.GORILLA;
  public static final int FLAG_DELTA_SYMBOLS = MessageHeader.DELTA_SYMBOLS;

  static final int FLAGS_OFFSET = 5;
  @Internal public static final int TABLE_COUNT_OFFSET = 6;
  @Internal public static final int PAYLOAD_LENGTH_OFFSET = 8;

  private static final int ROLLBACK_FLAGS = 0x20 | FLAG_DEFER_COMMIT;

  private final byte[] array;
  private final int offset;
  private final int length;

  @Internal
  public Frame(byte[] array, int offset, int length) {
    this.array = array;
    this.offset = offset;
    this.length = length;
  }

  /** Wraps an encoded message, or throws {@link ProtocolException} if its header is wrong. */
  public static Frame of(byte[] array, int offset, int length) {
    MessageHeader.read(new ByteReader(array, offset, length));
    return new Frame(array, offset, length);
  }

  public static Frame of(byte[] array) {
    return of(array, 0, array.length);
  }

  /** The frame with no rows that commits all that its connection holds. */
  public static Frame commit() {
    return control(0);
  }

  /** The frame that discards all that its connection holds, where the server confirmed rollback. */
  public static Frame rollback() {
    return control(ROLLBACK_FLAGS);
  }

  private static Frame control(int flags) {
    ByteWriter out = new ByteWriter(HEADER_BYTES);
    writeHeader(out, flags);
    return new Frame(out.array(), 0, HEADER_BYTES);
  }

  /** Writes a header that declares no tables and no payload. */
  @Internal
  public static void writeHeader(ByteWriter out, int flags) {
    out.writeInt(MessageHeader.MAGIC);
    out.writeByte(MessageHeader.VERSION);
    out.writeByte(flags);
    out.writeShort(0);
    out.writeInt(0);
  }

  public byte[] array() {
    return array;
  }

  public int offset() {
    return offset;
  }

  public int length() {
    return length;
  }

  /** Whether the frame leaves its rows uncommitted. This is true of the rollback frame too. */
  public boolean isDeferred() {
    return (flags() & FLAG_DEFER_COMMIT) != 0;
  }

  public boolean isRollback() {
    return isControl() && flags() == ROLLBACK_FLAGS;
  }

  /** Whether the frame is a bare header. */
  public boolean isControl() {
    return length == HEADER_BYTES;
  }

  /** Whether the frame commits or rolls back, so that the server acknowledges it. */
  public boolean endsTransaction() {
    return !isDeferred() || isRollback();
  }

  public boolean hasSymbolDelta() {
    return (flags() & FLAG_DELTA_SYMBOLS) != 0;
  }

  public int tableCount() {
    return LittleEndian.getShort(array, offset + TABLE_COUNT_OFFSET) & 0xFFFF;
  }

  /** How many symbols a connection must know before it gets this frame. */
  public int symbolStart() {
    return hasSymbolDelta() ? readSymbolCount(payload()) : 0;
  }

  /** The id after the last symbol that this frame defines. */
  public int symbolEnd() {
    if (!hasSymbolDelta()) {
      return 0;
    }
    ByteReader in = payload();
    return readSymbolCount(in) + readSymbolCount(in);
  }

  /** The same message in an array of its own. */
  public Frame copy() {
    return new Frame(Arrays.copyOfRange(array, offset, offset + length), 0, length);
  }

  @Internal
  public int flags() {
    return array[offset + FLAGS_OFFSET] & 0xFF;
  }

  @Internal
  public ByteReader payload() {
    return new ByteReader(array, offset + HEADER_BYTES, length - HEADER_BYTES);
  }

  @Internal
  public static int readSymbolCount(ByteReader in) {
    return in.readCount("a symbol count", SymbolList.MAX_SIZE);
  }
}
