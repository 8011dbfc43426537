package io.qwp.client.codec;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.internal.columns.GorillaEncoder;
import io.qwp.client.types.QwpType;

/** A TIMESTAMP or TIMESTAMP_NANOS column. */
final class TimestampAppender extends WordAppender {
  private static final int RAW = 0;
  private static final int GORILLA = 1;
  private static final long NANOS_PER_MICRO = 1000;
  private static final int NOT_WIDENED = -1;

  /** The index of the value that caused the staged microseconds to be converted to nanoseconds. */
  private int widenedBy = NOT_WIDENED;

  TimestampAppender(TableBuffer table, String name, QwpType type) {
    super(table, name, type);
  }

  @Override
  public void appendLong(long value) {
    appendWord(value);
  }

  @Override
  public void appendTimestamp(long value, QwpType unit) {
    if (unit == type || isSet()) {
      appendLong(value);
    } else if (!unit.isTimestamp()) {
      throw wrongType("a " + unit);
    } else if (isEmpty()) {
      type = unit;
      appendLong(value);
    } else if (unit == QwpType.TIMESTAMP) {
      appendLong(toNanos(value));
    } else {
      widen();
      appendLong(value);
    }
  }

  @Override
  void truncateValues(int kept) {
    super.truncateValues(kept);
    if (kept <= widenedBy) {
      for (int i = 0; i < count; i++) {
        words[i] /= NANOS_PER_MICRO;
      }
      type = QwpType.TIMESTAMP;
      widenedBy = NOT_WIDENED;
    }
  }

  @Override
  void writeValues(int from, int to, FrameEncoder encoder, ByteWriter out) {
    if (encoder.gorilla()) {
      int start = out.size();
      out.writeByte(GORILLA);
      if (GorillaEncoder.encode(words, from, to, out)) {
        return;
      }
      out.truncate(start);
      out.writeByte(RAW);
    }
    super.writeValues(from, to, encoder, out);
  }

  private void widen() {
    // Converts into a copy, so that a value out of range leaves the staged ones as they were.
    long[] nanos = new long[words.length];
    for (int i = 0; i < count; i++) {
      nanos[i] = toNanos(words[i]);
    }
    words = nanos;
    widenedBy = count;
    type = QwpType.TIMESTAMP_NANOS;
  }

  private static long toNanos(long micros) {
    try {
      return Math.multiplyExact(micros, NANOS_PER_MICRO);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "%d microseconds overflows nanoseconds, which this batch also has; flush between the two"
              .formatted(micros),
          e);
    }
  }
}
