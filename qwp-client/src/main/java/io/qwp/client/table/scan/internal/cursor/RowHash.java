package io.qwp.client.table.scan.internal.cursor;

import static io.qwp.client.table.scan.internal.digest.Hashing.mix;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultBatch;

/**
 * Hashes a row by its values, independently of the connection. The hashes are stored in
 * checkpoints, so they must never change.
 */
public final class RowHash {
  private static final long NULL = 0x9E3779B97F4A7C15L;

  private RowHash() {}

  /**
   * Returns a checksum that does not depend on row order. The checksums of several runs can be
   * added.
   */
  static long sum(RowRun run) {
    long sum = 0;
    for (int row = run.from(); row < run.to(); row++) {
      sum += of(run.batch(), row);
    }
    return sum;
  }

  public static long of(ResultBatch batch, int row) {
    long hash = 1;
    for (int column = 0; column < batch.columnCount(); column++) {
      ColumnView view = batch.column(column);
      hash = mix(hash + (view.isNull(row) ? NULL : value(view, row)));
    }
    return hash;
  }

  public static long value(ColumnView view, int row) {
    return switch (view.type()) {
      case BOOLEAN -> view.getBoolean(row) ? 1 : 0;
      case CHAR -> view.getChar(row);
      case IPV4 -> view.getInt(row);
      case BYTE, SHORT, INT, LONG, DATE, TIMESTAMP, TIMESTAMP_NANOS -> view.getLong(row);
      case FLOAT, DOUBLE -> Double.doubleToLongBits(view.getDouble(row));
      case GEOHASH -> view.getWord(row, 0);
      case UUID, LONG256, DECIMAL64, DECIMAL128, DECIMAL256 -> words(view, row);
      case SYMBOL, VARCHAR, BINARY, DOUBLE_ARRAY, LONG_ARRAY -> bytes(view, row);
    };
  }

  private static long words(ColumnView view, int row) {
    long hash = 1;
    for (int word = 0; word < view.type().width() / Long.BYTES; word++) {
      hash = mix(hash + view.getWord(row, word));
    }
    return hash;
  }

  /** FNV-1a. */
  private static long bytes(ColumnView view, int row) {
    byte[] bytes = view.bytes(row);
    int end = view.offset(row) + view.length(row);
    long hash = 0xCBF29CE484222325L;
    for (int i = view.offset(row); i < end; i++) {
      hash = (hash ^ (bytes[i] & 0xFF)) * 0x100000001B3L;
    }
    return hash;
  }
}
