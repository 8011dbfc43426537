package io.qwp.client.codec;

import io.qwp.client.types.QwpType;

/** A DOUBLE column. */
final class DoubleAppender extends WordAppender {
  DoubleAppender(TableBuffer table, String name) {
    super(table, name, QwpType.DOUBLE);
  }

  @Override
  public void appendDouble(double value) {
    appendWord(Double.doubleToRawLongBits(value));
  }
}
