package io.qwp.client.table.scan;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The stored form of a {@link Position}, which begins with its version. */
public final class PositionCodec {
  private static final int VERSION = 1;

  private PositionCodec() {}

  public static void write(Position position, DataOutput out) throws IOException {
    out.writeByte(VERSION);
    out.writeBoolean(position instanceof TailPosition);
    if (position instanceof TailPosition tail) {
      writeRangePosition(tail.closed(), out);
      out.writeInt(tail.edge().size());
      for (long hash : tail.edge()) {
        out.writeLong(hash);
      }
      out.writeInt(tail.ledger().size());
      for (CountedRange entry : tail.ledger()) {
        writeRange(entry.range(), out);
        out.writeLong(entry.rows());
      }
    } else {
      writeRangePosition((RangePosition) position, out);
    }
  }

  public static Position read(DataInput in) throws IOException {
    int version = in.readUnsignedByte();
    if (version != VERSION) {
      throw new IOException(
          "The stored read position has version %d, but this release reads only version %d."
              .formatted(version, VERSION));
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
    List<CountedRange> ledger = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      ledger.add(new CountedRange(readRange(in), in.readLong()));
    }
    return new TailPosition(closed, edge, ledger);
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
