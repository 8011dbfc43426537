package io.qwp.client.codec;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.internal.values.Decimals;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.math.BigInteger;

/** A decimal column: unscaled two's complement integers that share one scale. */
final class DecimalAppender extends ColumnBuffer {
  private final ByteWriter values = new ByteWriter();
  private int scale;

  DecimalAppender(TableBuffer table, String name, QwpType type) {
    super(table, name, type);
  }

  @Override
  public int parameter() {
    return scale;
  }

  @Override
  public void setParameter(int newScale) {
    if (newScale == scale) {
      return;
    }
    Decimals.checkScale(type, newScale);
    if (!isEmpty()) {
      throw new IllegalArgumentException(
          "the staged decimals have scale %d, but this one has %d".formatted(scale, newScale));
    }
    scale = newScale;
  }

  @Override
  public void appendLong(long unscaled) {
    long sign = unscaled >> 63;
    append(unscaled, sign, sign, sign);
  }

  @Override
  public void appendLong128(long low, long high) {
    if (type == QwpType.DECIMAL64) {
      throw wrongType("a 128-bit value");
    }
    append(low, high, high >> 63, high >> 63);
  }

  @Override
  public void appendLong256(long word0, long word1, long word2, long word3) {
    if (type != QwpType.DECIMAL256) {
      throw wrongType("a 256-bit value");
    }
    append(word0, word1, word2, word3);
  }

  @Override
  public void appendDecimal(BigDecimal value) {
    if (value.scale() == scale && value.precision() <= QwpType.DECIMAL64.maxPrecision()) {
      appendLong(value.scaleByPowerOfTen(scale).longValue());
      return;
    }
    BigInteger unscaled = Decimals.unscaled(value, type, scale);
    if (unscaled.bitLength() < Long.SIZE) {
      appendLong(unscaled.longValue());
    } else {
      append(
          unscaled.longValue(),
          unscaled.shiftRight(Long.SIZE).longValue(),
          unscaled.shiftRight(2 * Long.SIZE).longValue(),
          unscaled.shiftRight(3 * Long.SIZE).longValue());
    }
  }

  private void append(long word0, long word1, long word2, long word3) {
    if (!begin(type.width())) {
      return;
    }
    values.writeLong(word0);
    if (type != QwpType.DECIMAL64) {
      values.writeLong(word1);
    }
    if (type == QwpType.DECIMAL256) {
      values.writeLong(word2);
      values.writeLong(word3);
    }
  }

  @Override
  void truncateValues(int count) {
    values.truncate(count * type.width());
  }

  @Override
  void writeValues(int from, int to, FrameEncoder encoder, ByteWriter out) {
    out.writeByte(scale);
    out.writeBytes(values.array(), from * type.width(), (to - from) * type.width());
  }
}
