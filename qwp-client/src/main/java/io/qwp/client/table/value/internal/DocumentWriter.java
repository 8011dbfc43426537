package io.qwp.client.table.value.internal;

import java.math.BigDecimal;
import java.time.Instant;

/**
 * Receives one nested value as a stream of events, like a JSON generator. A part that cannot be
 * stored throws {@link IllegalArgumentException}.
 */
public interface DocumentWriter {
  void beginObject();

  /** Names the next value of the object. */
  void key(String key);

  /** As {@link #key(String)}, from UTF-8. */
  void key(byte[] utf8, int offset, int length);

  void endObject();

  void beginArray();

  void endArray();

  void putNull();

  void putBoolean(boolean value);

  void putLong(long value);

  /**
   * Puts an integer whose field may hold a fraction in a later row, as any number in parsed JSON
   * may.
   */
  default void putWholeNumber(long value) {
    putLong(value);
  }

  void putFloat(float value);

  void putDouble(double value);

  void putDecimal(BigDecimal value);

  void putString(String value);

  void putUtf8(byte[] bytes, int offset, int length);

  void putBytes(byte[] bytes);

  void putInstant(Instant value);

  /** Parses JSON text and puts its value. */
  void putJson(String json);
}
