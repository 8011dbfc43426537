package io.qwp.client.codec;

import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.Internal;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.internal.bytes.LittleEndian;
import io.qwp.client.internal.bytes.MessageHeader;
import java.util.Arrays;

/**
 * One encoded message from a sender to the server. It is a view of a range of an array, which it
 * does not copy.
 */
public final class Frame {
  /** The size of the header with which every frame starts. */
  public static final int HEADER_BYTES = 12;

  /** The largest message that the protocol allows. */
  public static final int MAX_BYTES = 16 << 20;

  /** The header flag that keeps the transaction open after this frame. */
  public static final int FLAG_DEFER_COMMIT = 0x01;

  /** The header flag which says that each timestamp column names its encoding, plain or Gorilla. */
  public static final int FLAG_GORILLA = MessageHeader.GORILLA;

  /** The header flag which says that the frame adds to the connection's symbol dictionary. */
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

  /** Wraps a whole array as {@link #of(byte[], int, int)} does. */
  public static Frame of(byte[] array) {
    return of(array, 0, array.length);
  }

  /** Returns a frame without rows that commits the connection's open transaction. */
  public static Frame commit() {
    return control(0);
  }

  /**
   * Returns a frame that discards the connection's open transaction. Send it only to a server that
   * has confirmed its support for rollback.
   */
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

  /** Returns the array that holds the frame. It is shared, not copied. */
  public byte[] array() {
    return array;
  }

  /** Returns the index in {@link #array()} at which the frame starts. */
  public int offset() {
    return offset;
  }

  /** Returns the frame's size in bytes, header included. */
  public int length() {
    return length;
  }

  /**
   * Returns whether the frame has the defer-commit flag, and so does not commit. The rollback frame
   * has that flag too.
   */
  public boolean isDeferred() {
    return (flags() & FLAG_DEFER_COMMIT) != 0;
  }

  /** Returns whether this is the control frame that rolls the open transaction back. */
  public boolean isRollback() {
    return isControl() && flags() == ROLLBACK_FLAGS;
  }

  /** Returns whether the frame is only a header, as the commit and rollback frames are. */
  public boolean isControl() {
    return length == HEADER_BYTES;
  }

  /** Returns whether the frame commits or rolls back. The server acknowledges only such frames. */
  public boolean endsTransaction() {
    return !isDeferred() || isRollback();
  }

  /** Returns whether the frame uses the connection's symbol dictionary. */
  public boolean hasSymbolDelta() {
    return (flags() & FLAG_DELTA_SYMBOLS) != 0;
  }

  /** Returns the number of table blocks in the frame. */
  public int tableCount() {
    return LittleEndian.getShort(array, offset + TABLE_COUNT_OFFSET) & 0xFFFF;
  }

  /** Returns how many symbols a connection must already know before it receives this frame. */
  public int symbolStart() {
    return hasSymbolDelta() ? readSymbolCount(payload()) : 0;
  }

  /** Returns the id that follows the last symbol that this frame defines. */
  public int symbolEnd() {
    if (!hasSymbolDelta()) {
      return 0;
    }
    ByteReader in = payload();
    return readSymbolCount(in) + readSymbolCount(in);
  }

  /** Copies the frame into an array of its own, so that it outlives the encoder's buffer. */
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
