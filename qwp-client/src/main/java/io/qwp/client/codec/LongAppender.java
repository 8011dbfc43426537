package io.qwp.client.codec;

import io.qwp.client.types.QwpType;

/** A LONG or DATE column. */
final class LongAppender extends WordAppender {
  LongAppender(TableBuffer table, String name, QwpType type) {
    super(table, name, type);
  }

  @Override
  public void appendLong(long value) {
    appendWord(value);
  }
}
