package io.qwp.client.table.value.internal;

import java.math.BigDecimal;
import java.time.Instant;

/**
 * Takes one value that may hold others, part by part, as a JSON generator does. A part that cannot
 * be stored is an {@link IllegalArgumentException}.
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

  /** An integer where a fraction may come next time, as among the values of parsed JSON. */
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

  /** Puts the value that this JSON text spells. */
  void putJson(String json);
}
