package io.qwp.client.table.value.internal;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Traverses Java's maps, collections, arrays and scalars. An engine extends it to handle its own
 * row type.
 */
public class JavaDocuments implements DocumentWalker<Object> {
  public static final JavaDocuments PLAIN = new JavaDocuments();

  protected JavaDocuments() {}

  @Override
  public final void walk(@Nullable Object value, DocumentWriter out) {
    if (value == null) {
      out.putNull();
    } else if (value instanceof CharSequence text) {
      out.putString(text.toString());
    } else if (value instanceof Number number) {
      putNumber(number, out);
    } else if (value instanceof Boolean bool) {
      out.putBoolean(bool);
    } else if (value instanceof Map<?, ?> map) {
      out.beginObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.key(keyText(entry.getKey()));
        walk(entry.getValue(), out);
      }
      out.endObject();
    } else if (value instanceof byte[] bytes) {
      out.putBytes(bytes);
    } else if (value.getClass().isArray()) {
      out.beginArray();
      for (int i = 0; i < Array.getLength(value); i++) {
        walk(Array.get(value, i), out);
      }
      out.endArray();
    } else if (value instanceof Temporal time) {
      putTime(time, out);
    } else if (value instanceof Enum<?> constant) {
      out.putString(constant.name());
    } else if (value instanceof UUID || value instanceof Character) {
      out.putString(value.toString());
    } else if (value instanceof Iterable<?> elements) {
      out.beginArray();
      elements.forEach(element -> walk(element, out));
      out.endArray();
    } else {
      walkOther(value, out);
    }
  }

  /** Walks an object of any other class. */
  protected void walkOther(Object value, DocumentWriter out) {
    throw new IllegalArgumentException("a " + value.getClass().getTypeName() + " has no JSON form");
  }

  protected void putInteger(long value, DocumentWriter out) {
    out.putLong(value);
  }

  private String keyText(@Nullable Object key) {
    boolean isPlain = key instanceof String || key instanceof Long || key instanceof Integer;
    return isPlain ? String.valueOf(key) : Json.keyText(key, this);
  }

  private void putNumber(Number number, DocumentWriter out) {
    if (number instanceof Long
        || number instanceof Integer
        || number instanceof Short
        || number instanceof Byte) {
      putInteger(number.longValue(), out);
    } else if (number instanceof Float) {
      out.putFloat(number.floatValue());
    } else if (number instanceof BigDecimal decimal) {
      out.putDecimal(decimal);
    } else if (number instanceof BigInteger whole) {
      out.putDecimal(new BigDecimal(whole));
    } else if (number instanceof Double) {
      out.putDouble(number.doubleValue());
    } else {
      out.putJson(number.toString());
    }
  }

  private static void putTime(Temporal time, DocumentWriter out) {
    if (time instanceof Instant
        || time instanceof OffsetDateTime
        || time instanceof ZonedDateTime) {
      out.putInstant(Instant.from(time));
    } else {
      out.putString(time instanceof LocalTime ofDay ? TimeParser.format(ofDay) : time.toString());
    }
  }
}
