package io.qwp.client.table.value.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON text. Invalid text throws {@link IllegalArgumentException}. */
public final class Json {
  /** Its buffers are not kept in thread locals, which would pin a job's class loader. */
  static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .recyclerPool(JsonRecyclerPools.newConcurrentDequePool())
          .rootValueSeparator((String) null)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .build();

  private Json() {}

  /**
   * Returns a Map, List, String, BigDecimal, Boolean or null. Minus zero, which no BigDecimal can
   * be, is a Double.
   */
  public static @Nullable Object parse(String text) {
    try (JsonParser parser = FACTORY.createParser(text)) {
      Object value = read(parser, firstToken(parser), 0);
      checkEnd(parser);
      return value;
    } catch (IOException e) {
      throw invalid(e);
    }
  }

  /**
   * Returns a map key as text, which JSON requires. A key of another type becomes its JSON form
   * without quotes.
   */
  public static <V> String keyText(@Nullable V key, DocumentWalker<V> walker) {
    if (key == null) {
      throw new IllegalArgumentException("a key is NULL");
    }

    String json = new JsonWriter().format(key, walker);
    return json.startsWith("\"") ? String.valueOf(parse(json)) : json;
  }

  static JsonToken firstToken(JsonParser parser) throws IOException {
    JsonToken token = parser.nextToken();
    if (token == null) {
      throw new IllegalArgumentException("it is not valid JSON: the text is empty");
    }
    return token;
  }

  static void checkEnd(JsonParser parser) throws IOException {
    if (parser.nextToken() != null) {
      throw new IllegalArgumentException("it is not valid JSON: a second value follows the first");
    }
  }

  static IllegalArgumentException invalid(IOException cause) {
    String words =
        cause instanceof JsonProcessingException e ? e.getOriginalMessage() : cause.getMessage();
    return new IllegalArgumentException("it is not valid JSON: " + words, cause);
  }

  private static @Nullable Object read(JsonParser parser, JsonToken token, int depth)
      throws IOException {
    switch (token) {
      case START_OBJECT -> {
        FlatFields.checkDepth(depth + 1);
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          object.put(key, read(parser, parser.nextToken(), depth + 1));
        }
        return object;
      }
      case START_ARRAY -> {
        FlatFields.checkDepth(depth + 1);
        List<@Nullable Object> array = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(parser, parser.currentToken(), depth + 1));
        }
        return array;
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
        return parser.getText().equals("-0.0") ? Double.valueOf(-0.0) : parser.getDecimalValue();
      }
      case VALUE_TRUE, VALUE_FALSE -> {
        return parser.getBooleanValue();
      }
      case VALUE_NULL -> {
        return null;
      }
      default -> {
        return parser.getText();
      }
    }
  }
}
