package io.qwp.client.codec.internal.frames;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.UndeliveredRow;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Takes rows out of decoded ingress blocks. */
public final class BlockRows {
  private BlockRows() {}

  /** Copies a row into Java objects, which stay valid after the block's memory is reused. */
  public static UndeliveredRow toRow(TableBlock block, int row, String reason) {
    Map<String, Object> values = new LinkedHashMap<>();
    Map<String, QwpType> types = new LinkedHashMap<>();
    Instant timestamp = null;
    for (ColumnView column : block.columns()) {
      if (column.name().equals(TableBuffer.DESIGNATED_TIMESTAMP)) {
        timestamp = column.getInstant(row);
      } else if (!column.isNull(row)) {
        values.put(column.name(), Objects.requireNonNull(column.getObject(row)));
        types.put(column.name(), column.type());
      }
    }
    return new UndeliveredRow(block.name(), values, types, timestamp, timestampType(block), reason);
  }

  /** The unit of the block's designated timestamp; microseconds if the server is to supply it. */
  public static QwpType timestampType(TableBlock block) {
    return block.columns().stream()
        .filter(column -> column.name().equals(TableBuffer.DESIGNATED_TIMESTAMP))
        .map(ColumnView::type)
        .findFirst()
        .orElse(QwpType.TIMESTAMP);
  }

  /** Encodes a range of rows as frames that carry their own symbols. */
  public static void encodeAlone(TableBlock block, int from, int to, Consumer<Frame> frames) {
    if (from == to) {
      return;
    }
    TableBuffer rows = new TableBuffer(block.name(), new SymbolInterner(), Integer.MAX_VALUE);
    RowCopier.copy(block, from, to, rows);
    new FrameCutter(new FrameEncoder(/* deltaSymbols= */ false, /* gorilla= */ true))
        .cutRows(rows, Frame.MAX_BYTES, frames);
  }

  /**
   * Builds a deferred frame with one row in which this column is the only one, and is NULL. The
   * normal encoder would leave such a column out. If the server rejects this frame, the column's
   * name or type is at fault and not its value.
   */
  public static Frame nullRow(String table, ColumnView column) {
    ByteWriter out = new ByteWriter();
    Frame.writeHeader(out, Frame.FLAG_DEFER_COMMIT | Frame.FLAG_DELTA_SYMBOLS);
    out.writeVarint(0); // The first new symbol.
    out.writeVarint(0); // The number of new symbols.
    out.writeString(table);
    out.writeVarint(1); // Rows.
    out.writeVarint(1); // Columns.
    out.writeString(column.name());
    out.writeByte(column.type().code());
    out.writeByte(1); // A null bitmap follows.
    out.writeByte(1);
    switch (column.type()) {
      case VARCHAR, BINARY -> out.writeInt(0);
      case GEOHASH -> out.writeVarint(column.geoHashBits());
      case DECIMAL64, DECIMAL128, DECIMAL256 -> out.writeByte(column.scale());
      default -> {}
    }
    out.putShort(Frame.TABLE_COUNT_OFFSET, 1);
    out.putInt(Frame.PAYLOAD_LENGTH_OFFSET, out.size() - Frame.HEADER_BYTES);
    return new Frame(out.array(), 0, out.size());
  }
}
