package io.qwp.client.table.value.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import io.qwp.client.internal.bytes.ByteWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;

/**
 * Writes documents as JSON text, one after another into the same buffer. What JSON has no type for
 * is a string: bytes in Base64, times in ISO 8601, NaN and infinity by name. Not thread-safe.
 */
public final class JsonWriter implements JsonReader.Listener {
  private interface Step {
    void run() throws IOException;
  }

  private final ByteWriter text = new ByteWriter();
  private JsonGenerator generator = newGenerator();
  private int depth;
  private boolean unfinished;

  /**
   * Starts a new document, and discards any unfinished one.
   *
   * @param outerDepth how many objects enclose the document, which count towards the nesting limit
   */
  public void begin(int outerDepth) {
    if (unfinished) {
      generator = newGenerator();
    }
    unfinished = true;
    depth = outerDepth;
    text.clear();
  }

  /** The document's UTF-8, which is valid until the next {@link #begin}. */
  public ByteWriter finish() {
    run(generator::flush);
    unfinished = false;
    return text;
  }

  /** The whole value's UTF-8, which is valid until the next {@link #begin}. */
  public <V> ByteWriter write(V value, DocumentWalker<V> walker) {
    begin(0);
    walker.walk(value, this);
    return finish();
  }

  public <V> String format(V value, DocumentWalker<V> walker) {
    write(value, walker);
    return new String(text.array(), 0, text.size(), StandardCharsets.UTF_8);
  }

  @Override
  public void beginObject() {
    FlatFields.checkDepth(++depth);
    run(() -> generator.writeStartObject());
  }

  @Override
  public void key(String key) {
    run(() -> generator.writeFieldName(key));
  }

  @Override
  public void endObject() {
    depth--;
    run(() -> generator.writeEndObject());
  }

  @Override
  public void beginArray() {
    FlatFields.checkDepth(++depth);
    run(() -> generator.writeStartArray());
  }

  @Override
  public void endArray() {
    depth--;
    run(() -> generator.writeEndArray());
  }

  @Override
  public void putNull() {
    run(() -> generator.writeNull());
  }

  @Override
  public void putBoolean(boolean value) {
    run(() -> generator.writeBoolean(value));
  }

  @Override
  public void putLong(long value) {
    run(() -> generator.writeNumber(value));
  }

  @Override
  public void putFloat(float value) {
    run(() -> generator.writeNumber(value));
  }

  @Override
  public void putDouble(double value) {
    run(() -> generator.writeNumber(value));
  }

  @Override
  public void putDecimal(BigDecimal value) {
    run(() -> generator.writeNumber(value));
  }

  @Override
  public void putNumber(JsonReader number) {
    run(() -> generator.writeNumber(number.text()));
  }

  @Override
  public void putString(String value) {
    run(() -> generator.writeString(value));
  }

  @Override
  public void putUtf8(byte[] utf8, int offset, int length) {
    run(() -> generator.writeUTF8String(utf8, offset, length));
  }

  @Override
  public void putBytes(byte[] value) {
    run(() -> generator.writeBinary(value));
  }

  @Override
  public void key(byte[] utf8, int offset, int length) {
    key(new String(utf8, offset, length, StandardCharsets.UTF_8));
  }

  @Override
  public void putInstant(Instant value) {
    putString(value.toString());
  }

  @Override
  public void putJson(String json) {
    JsonReader.read(json, this);
  }

  private JsonGenerator newGenerator() {
    OutputStream out =
        new OutputStream() {
          @Override
          public void write(int value) {
            text.writeByte(value);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            text.writeBytes(bytes, offset, length);
          }
        };
    try {
      return Json.FACTORY.createGenerator(out);
    } catch (IOException e) {
      throw Json.invalid(e);
    }
  }

  private static void run(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      throw Json.invalid(e);
    }
  }
}
