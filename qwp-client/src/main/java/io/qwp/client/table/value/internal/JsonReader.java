package io.qwp.client.table.value.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;

/**
 * Parses JSON text and passes its parts to a {@link Listener}. Text that is not exactly one JSON
 * value throws {@link IllegalArgumentException}.
 */
public final class JsonReader {
  /** JSON has one type of number, so a listener decides what each is read as. */
  public interface Listener extends DocumentWriter {
    /** Takes the number that the reader is at. */
    void putNumber(JsonReader number);
  }

  private static final int DOUBLE_DIGITS = 17;

  private final JsonParser parser;

  private JsonReader(JsonParser parser) {
    this.parser = parser;
  }

  public static void read(String json, Listener out) {
    try (JsonParser parser = Json.FACTORY.createParser(json)) {
      new JsonReader(parser).readAll(out);
    } catch (IOException e) {
      throw Json.invalid(e);
    }
  }

  public static void read(byte[] utf8, int offset, int length, Listener out) {
    try (JsonParser parser = Json.FACTORY.createParser(utf8, offset, length)) {
      new JsonReader(parser).readAll(out);
    } catch (IOException e) {
      throw Json.invalid(e);
    }
  }

  /** Whether the number is written with no fraction or exponent, and fits a long. */
  public boolean isLong() {
    try {
      return parser.currentToken() == JsonToken.VALUE_NUMBER_INT
          && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER;
    } catch (IOException e) {
      throw Json.invalid(e);
    }
  }

  /** Whether the number is written with no fraction or exponent. */
  public boolean isInteger() {
    return parser.currentToken() == JsonToken.VALUE_NUMBER_INT;
  }

  /** Whether the number has more significant digits than the 17 that any double needs. */
  public boolean isFinerThanDouble() {
    try {
      char[] text = parser.getTextCharacters();
      int end = parser.getTextOffset() + parser.getTextLength();
      int digits = 0;
      for (int i = parser.getTextOffset(); i < end && text[i] != 'e' && text[i] != 'E'; i++) {
        boolean nonZero = text[i] >= '1' && text[i] <= '9';
        if ((nonZero || (text[i] == '0' && digits > 0)) && ++digits > DOUBLE_DIGITS && nonZero) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw Json.invalid(e);
    }
  }

  public long longValue() {
    try {
      return parser.getLongValue();
    } catch (IOException e) {
      throw Json.invalid(e);
    }
  }

  public double doubleValue() {
    try {
      return parser.getDoubleValue();
    } catch (IOException e) {
      throw Json.invalid(e);
    }
  }

  public BigDecimal decimalValue() {
    try {
      return parser.getDecimalValue();
    } catch (IOException e) {
      throw Json.invalid(e);
    }
  }

  /** The number as it is written. */
  String text() throws IOException {
    return parser.getText();
  }

  private void readAll(Listener out) throws IOException {
    put(Json.firstToken(parser), out);
    while (!parser.getParsingContext().inRoot()) {
      put(parser.nextToken(), out);
    }
    Json.checkEnd(parser);
  }

  private void put(JsonToken token, Listener out) throws IOException {
    switch (token) {
      case START_OBJECT -> out.beginObject();
      case END_OBJECT -> out.endObject();
      case START_ARRAY -> out.beginArray();
      case END_ARRAY -> out.endArray();
      case FIELD_NAME -> out.key(parser.currentName());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> out.putNumber(this);
      case VALUE_TRUE, VALUE_FALSE -> out.putBoolean(token == JsonToken.VALUE_TRUE);
      case VALUE_NULL -> out.putNull();
      default -> out.putString(parser.getText());
    }
  }
}
