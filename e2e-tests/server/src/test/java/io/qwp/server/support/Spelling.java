package io.qwp.server.support;

import com.fasterxml.jackson.databind.JsonNode;
import io.qwp.server.wire.WireType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * Formats each value in one canonical way, whether it comes from a vector file or from the wire.
 */
public final class Spelling {
  public static final String NULL = "NULL";

  private Spelling() {}

  public static WireType type(JsonNode column) {
    return WireType.valueOf(column.get("type").asText().toUpperCase(Locale.ROOT));
  }

  public static String of(JsonNode value, WireType type) {
    if (value.isNull()) {
      return NULL;
    }
    return switch (type) {
      case FLOAT -> Float.toString(Float.parseFloat(value.asText()));
      case DOUBLE -> Double.toString(Double.parseDouble(value.asText()));
      case DOUBLE_ARRAY, LONG_ARRAY -> {
        List<String> shape = new ArrayList<>();
        List<String> elements = new ArrayList<>();
        value.get("shape").forEach(length -> shape.add(length.asText()));
        value.get("values").forEach(element -> elements.add(of(element, elementType(type))));
        yield shape.toString() + elements;
      }
      default -> value.asText();
    };
  }

  public static WireType elementType(WireType array) {
    return array == WireType.DOUBLE_ARRAY ? WireType.DOUBLE : WireType.LONG;
  }

  /** Spells a fixed-width value from its little-endian bytes, and its scale or precision. */
  public static String of(byte[] bytes, WireType type, int parameter) {
    byte[] reversed = new byte[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      reversed[i] = bytes[bytes.length - 1 - i];
    }
    BigInteger signed = new BigInteger(reversed);
    BigInteger unsigned = new BigInteger(1, reversed);
    return switch (type) {
      case CHAR -> unsigned.toString();
      case FLOAT -> Float.toString(Float.intBitsToFloat(signed.intValue()));
      case DOUBLE -> Double.toString(Double.longBitsToDouble(signed.longValue()));
      case UUID -> new UUID(signed.shiftRight(64).longValue(), signed.longValue()).toString();
      case LONG256 -> "0x%064x".formatted(unsigned);
      case IPV4 ->
          "%d.%d.%d.%d"
              .formatted(bytes[3] & 0xFF, bytes[2] & 0xFF, bytes[1] & 0xFF, bytes[0] & 0xFF);
      case GEOHASH -> unsigned.setBit(64).toString(2).substring(65 - parameter);
      case DECIMAL64, DECIMAL128, DECIMAL256 -> new BigDecimal(signed, parameter).toPlainString();
      default -> signed.toString();
    };
  }

  /** Returns what a value reads back as once QuestDB has stored it. */
  public static String stored(String value, WireType type) {
    String reserved =
        switch (type) {
          case INT -> String.valueOf(Integer.MIN_VALUE);
          case LONG, DATE, TIMESTAMP, TIMESTAMP_NANOS -> String.valueOf(Long.MIN_VALUE);
          case FLOAT, DOUBLE -> "NaN";
          case IPV4 -> "0.0.0.0";
          case UUID -> new UUID(Long.MIN_VALUE, Long.MIN_VALUE).toString();
          case LONG256 -> "0x" + "8000000000000000".repeat(4);
          case DECIMAL64, DECIMAL128, DECIMAL256 -> {
            BigInteger least = BigInteger.ONE.shiftLeft(8 * type.width() - 1).negate();
            yield !value.equals(NULL) && new BigDecimal(value).unscaledValue().equals(least)
                ? value
                : NULL;
          }
          default -> NULL;
        };
    if (!value.equals(reserved) && !value.equals(NULL)) {
      return value;
    }
    return switch (type) {
      case BOOLEAN -> "false";
      case BYTE, SHORT, CHAR -> "0";
      default -> NULL;
    };
  }
}
