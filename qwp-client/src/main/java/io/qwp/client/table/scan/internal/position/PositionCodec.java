package io.qwp.client.table.scan.internal.position;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.table.scan.internal.digest.RowDigest;
import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Serializes a {@link Position}. The first byte is the format version: version 1 holds a bounded
 * range or a tail from the first release, and version 2 holds a ledger.
 */
public final class PositionCodec {
  private static final int RANGE_VERSION = 1;
  private static final int LEDGER_VERSION = 2;

  /** A block's state is stored as its index in this list. */
  private static final List<Block.State> STATES =
      List.of(Block.State.VERIFIED, Block.State.SUSPECT, Block.State.UNREAD);

  private PositionCodec() {}

  public static void write(Position position, DataOutput out) throws IOException {
    if (position instanceof TailPosition tail) {
      out.writeByte(LEDGER_VERSION);
      writeTail(tail, out);
      return;
    }
    out.writeByte(RANGE_VERSION);
    out.writeBoolean(position instanceof TailPositionV1);
    if (position instanceof TailPositionV1 tail) {
      writeRangePosition(tail.closed(), out);
      out.writeInt(tail.edge().size());
      for (long hash : tail.edge()) {
        out.writeLong(hash);
      }
      out.writeInt(tail.counts().size());
      for (CountedRange entry : tail.counts()) {
        writeRange(entry.range(), out);
        out.writeLong(entry.rows());
      }
    } else {
      writeRangePosition((RangePosition) position, out);
    }
  }

  public static Position read(DataInput in) throws IOException {
    int version = in.readUnsignedByte();
    if (version == LEDGER_VERSION) {
      return readTail(in);
    }
    if (version != RANGE_VERSION) {
      throw new IOException(
          "The stored read position has version %d, but this release reads only versions %d and %d."
              .formatted(version, RANGE_VERSION, LEDGER_VERSION));
    }
    boolean isTail = in.readBoolean();
    RangePosition closed = new RangePosition(readRange(in), in.readLong(), in.readLong());
    if (!isTail) {
      return closed;
    }
    List<Long> edge = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      edge.add(in.readLong());
    }
    List<CountedRange> counts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      counts.add(new CountedRange(readRange(in), in.readLong()));
    }
    return new TailPositionV1(closed, edge, counts);
  }

  private static void writeTail(TailPosition tail, DataOutput out) throws IOException {
    out.writeLong(tail.time());
    TableWatch.Marks marks = tail.marks();
    out.writeInt(marks.tableId());
    out.writeLong(marks.appliedTxn());
    out.writeLong(marks.overwrites());
    out.writeLong(marks.otherChanges());
    Ledger ledger = tail.ledger();
    writeTexts(ledger.identity().columns(), out);
    writeTexts(ledger.identity().key(), out);
    writeText(ledger.identity().filter(), out);
    out.writeLong(ledger.range().from());
    out.writeInt(ledger.blocks().size());
    for (Block block : ledger.blocks()) {
      out.writeLong(block.range().to());
      out.writeLong(block.count());
      block.rows().write(out);
      out.writeInt(block.columns());
      out.writeByte(STATES.indexOf(block.state()));
    }
    List<KeyBook.Entry> keys = tail.keys();
    out.writeBoolean(keys != null);
    if (keys != null) {
      out.writeInt(keys.size());
      for (KeyBook.Entry key : keys) {
        out.writeLong(key.sum());
        writeTexts(key.literals(), out);
      }
    }
  }

  private static TailPosition readTail(DataInput in) throws IOException {
    long watermark = in.readLong();
    TableWatch.Marks marks =
        new TableWatch.Marks(in.readInt(), in.readLong(), in.readLong(), in.readLong());
    RowIdentity identity = new RowIdentity(readTexts(in), readTexts(in), readText(in));
    long from = in.readLong();
    List<Block> blocks = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      TimeRange range = new TimeRange(from, in.readLong());
      blocks.add(
          new Block(
              range, in.readLong(), RowDigest.read(in), in.readInt(), STATES.get(in.readByte())));
      from = range.to();
    }
    TailPosition position = TailPosition.of(watermark, marks, new Ledger(identity, blocks));
    if (!in.readBoolean()) {
      return position;
    }
    List<KeyBook.Entry> keys = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      keys.add(new KeyBook.Entry(in.readLong(), readTexts(in)));
    }
    return position.withKeys(keys);
  }

  private static void writeTexts(List<String> texts, DataOutput out) throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      writeText(text, out);
    }
  }

  private static List<String> readTexts(DataInput in) throws IOException {
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      texts.add(readText(in));
    }
    return texts;
  }

  /**
   * Writes text with a 32-bit length, because a filter can be longer than {@code writeUTF} allows.
   */
  private static void writeText(String text, DataOutput out) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String readText(DataInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }

  private static void writeRangePosition(RangePosition position, DataOutput out)
      throws IOException {
    writeRange(position.range(), out);
    out.writeLong(position.rowsDone());
    out.writeLong(position.checksum());
  }

  private static void writeRange(TimeRange range, DataOutput out) throws IOException {
    out.writeLong(range.from());
    out.writeLong(range.to());
  }

  private static TimeRange readRange(DataInput in) throws IOException {
    return new TimeRange(in.readLong(), in.readLong());
  }
}
