package io.qwp.client.codec.internal.frames;

import static java.util.Objects.requireNonNull;

import io.qwp.client.codec.ColumnBuffer;
import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.LongArray;
import io.qwp.client.types.QwpType;
import java.util.List;
import java.util.Objects;

/** Stages decoded rows again, so that they can be sent in other frames. */
public final class RowCopier {
  private RowCopier() {}

  /**
   * Appends the block's rows from {@code fromRow} up to {@code toRow} to the target. Symbols get
   * their ids from the target's interner.
   */
  public static void copy(TableBlock block, int fromRow, int toRow, TableBuffer target) {
    Objects.checkFromToIndex(fromRow, toRow, block.rowCount());
    List<ColumnView> views = block.columns();
    for (int row = fromRow; row < toRow; row++) {
      for (int i = 0; i < views.size(); i++) {
        ColumnView view = views.get(i);
        if (!view.isNull(row)) {
          copyValue(view, row, target.rowColumn(view.name(), view.type()));
        }
      }
      target.commitRow();
    }
  }

  private static void copyValue(ColumnView view, int row, ColumnBuffer column) {
    QwpType type = view.type();
    column.setParameter(type.isDecimal() ? view.scale() : view.geoHashBits());
    switch (type) {
      case BOOLEAN -> column.appendBoolean(view.getBoolean(row));
      case BYTE -> column.appendByte(view.getByte(row));
      case SHORT -> column.appendShort(view.getShort(row));
      case CHAR -> column.appendChar(view.getChar(row));
      case INT, IPV4 -> column.appendInt(view.getInt(row));
      case LONG, DATE -> column.appendLong(view.getLong(row));
      case TIMESTAMP, TIMESTAMP_NANOS -> column.appendTimestamp(view.getLong(row), type);
      case FLOAT -> column.appendFloat(view.getFloat(row));
      case DOUBLE -> column.appendDouble(view.getDouble(row));
      case GEOHASH, DECIMAL64 -> column.appendLong(view.getWord(row, 0));
      case UUID, DECIMAL128 -> column.appendLong128(view.getWord(row, 0), view.getWord(row, 1));
      case LONG256, DECIMAL256 ->
          column.appendLong256(
              view.getWord(row, 0),
              view.getWord(row, 1),
              view.getWord(row, 2),
              view.getWord(row, 3));
      case SYMBOL, VARCHAR, BINARY ->
          column.appendBytes(view.bytes(row), view.offset(row), view.length(row));
      case DOUBLE_ARRAY -> {
        DoubleArray array = requireNonNull(view.getDoubleArray(row));
        column.appendDoubleArray(array.shape(), array.values());
      }
      case LONG_ARRAY -> {
        LongArray array = requireNonNull(view.getLongArray(row));
        column.appendLongArray(array.shape(), array.values());
      }
    }
  }
}
