package io.qwp.client.codec;

import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.LongArray;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Builds Java objects from values that the decoder has already checked. */
final class CellObjects {
  private CellObjects() {}

  static Instant instant(QwpType type, long sinceEpoch) {
    return switch (type) {
      case DATE -> Instant.ofEpochMilli(sinceEpoch);
      case TIMESTAMP -> Instant.EPOCH.plus(sinceEpoch, ChronoUnit.MICROS);
      default -> Instant.EPOCH.plusNanos(sinceEpoch);
    };
  }

  static BigDecimal decimal(ColumnView column, int row) {
    if (column.type() == QwpType.DECIMAL64) {
      return BigDecimal.valueOf(column.getWord(row, 0), column.scale());
    }
    ByteBuffer bigEndian = ByteBuffer.allocate(column.type().width());
    for (int word = bigEndian.capacity() / Long.BYTES - 1; word >= 0; word--) {
      bigEndian.putLong(column.getWord(row, word));
    }
    return new BigDecimal(new BigInteger(bigEndian.array()), column.scale());
  }

  static DoubleArray doubleArray(byte[] array, int offset, int length) {
    ByteBuffer in = ByteBuffer.wrap(array, offset, length).order(ByteOrder.LITTLE_ENDIAN);
    int[] shape = readShape(in);
    double[] values = new double[in.remaining() / Double.BYTES];
    in.asDoubleBuffer().get(values);
    return new DoubleArray(shape, values);
  }

  static LongArray longArray(byte[] array, int offset, int length) {
    ByteBuffer in = ByteBuffer.wrap(array, offset, length).order(ByteOrder.LITTLE_ENDIAN);
    int[] shape = readShape(in);
    long[] values = new long[in.remaining() / Long.BYTES];
    in.asLongBuffer().get(values);
    return new LongArray(shape, values);
  }

  private static int[] readShape(ByteBuffer in) {
    int[] shape = new int[in.get()];
    for (int i = 0; i < shape.length; i++) {
      shape[i] = in.getInt();
    }
    return shape;
  }
}
