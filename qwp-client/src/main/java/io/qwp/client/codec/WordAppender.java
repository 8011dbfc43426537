package io.qwp.client.codec;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.types.QwpType;
import java.util.Arrays;

/**
 * A column of 64-bit values. These are the most common, so the append methods are kept small enough
 * for the JIT to inline them at the end of an engine's deep call chain.
 */
abstract class WordAppender extends ColumnBuffer {
  long[] words = new long[8];
  int count;

  WordAppender(TableBuffer table, String name, QwpType type) {
    super(table, name, type);
  }

  final void appendWord(long word) {
    if (begin(Long.BYTES)) {
      if (count == words.length) {
        words = Arrays.copyOf(words, 2 * count);
      }
      words[count++] = word;
    }
  }

  @Override
  void truncateValues(int kept) {
    count = kept;
  }

  @Override
  void writeValues(int from, int to, FrameEncoder encoder, ByteWriter out) {
    out.writeLongs(words, from, to);
  }
}
