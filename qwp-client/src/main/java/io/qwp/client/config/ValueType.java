package io.qwp.client.config;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the text of a value is read.
 *
 * @param expected what a valid value looks like, for error messages
 * @param reader gives the value, or null if the text is not one
 */
record ValueType<T>(String expected, Function<String, @Nullable T> reader) {
  static final ValueType<String> TEXT = new ValueType<>("text", text -> text);
  static final ValueType<Boolean> SWITCH =
      words("on or off", Map.of("on", true, "true", true, "off", false, "false", false));

  private static final Pattern WHOLE_NUMBER = Pattern.compile("[+-]?[0-9]{1,19}");
  private static final Pattern SIZE =
      Pattern.compile("([0-9]{1,19}) ?(?:([kmgt])i?)?b?", Pattern.CASE_INSENSITIVE);

  static ValueType<String> matching(String expected, String regex) {
    Pattern pattern = Pattern.compile(regex);
    return new ValueType<>(expected, text -> pattern.matcher(text).matches() ? text : null);
  }

  static <T> ValueType<T> words(String expected, Map<String, T> words) {
    return new ValueType<>(expected, text -> words.get(text.toLowerCase(Locale.ROOT)));
  }

  static <E extends Enum<E>> ValueType<E> choice(Class<E> type) {
    return choice(type, Map.of());
  }

  static <E extends Enum<E>> ValueType<E> choice(Class<E> type, Map<String, E> synonyms) {
    Map<String, E> words = new HashMap<>(synonyms);
    for (E constant : type.getEnumConstants()) {
      words.put(format(constant), constant);
    }
    String names =
        Arrays.stream(type.getEnumConstants()).map(ValueType::format).collect(joining(", "));
    return words("one of " + names, words);
  }

  static ValueType<Integer> count(int min) {
    return count(min, Integer.MAX_VALUE);
  }

  static ValueType<Integer> count(int min, int max) {
    return new ValueType<>(
        "a whole number" + range(min, max),
        text -> {
          Long value = readNumber(text, min, max);
          return value == null ? null : value.intValue();
        });
  }

  /** A duration that is used to set a timer. */
  static ValueType<Long> timeout(long min) {
    return millis(min, Integer.MAX_VALUE);
  }

  /** A duration that is only compared with a clock. */
  static ValueType<Long> interval(long min) {
    return millis(min, Long.MAX_VALUE);
  }

  static ValueType<Long> size(long min, long max) {
    return new ValueType<>(
        "a size in bytes" + range(min, max) + ", with an optional k, m, g or t",
        text -> {
          Matcher size = SIZE.matcher(text);
          if (!size.matches()) {
            return null;
          }
          String unit = size.group(2);
          int power = unit == null ? 0 : "kmgt".indexOf(unit.toLowerCase(Locale.ROOT)) + 1;
          return within(new BigInteger(size.group(1)).shiftLeft(10 * power), min, max);
        });
  }

  /** Also accepts {@code off}, which reads as the given value. */
  ValueType<T> orOff(T off) {
    return new ValueType<>(
        expected + ", or off", text -> text.equalsIgnoreCase("off") ? off : reader.apply(text));
  }

  /** The text that reads back as {@code value}. */
  static String format(Object value) {
    if (value instanceof Boolean on) {
      return on ? "on" : "off";
    }
    return value instanceof Enum<?> word ? word.name().toLowerCase(Locale.ROOT) : value.toString();
  }

  private static ValueType<Long> millis(long min, long max) {
    return new ValueType<>(
        "whole milliseconds with no unit" + range(min, max), text -> readNumber(text, min, max));
  }

  private static String range(long min, long max) {
    if (max == Long.MAX_VALUE) {
      return min == Long.MIN_VALUE ? "" : ", at least " + min;
    }
    return min == Long.MIN_VALUE ? ", at most " + max : ", from " + min + " to " + max;
  }

  private static @Nullable Long readNumber(String text, long min, long max) {
    return WHOLE_NUMBER.matcher(text).matches() ? within(new BigInteger(text), min, max) : null;
  }

  private static @Nullable Long within(BigInteger value, long min, long max) {
    boolean fits = value.bitLength() < Long.SIZE;
    return fits && value.longValue() >= min && value.longValue() <= max ? value.longValue() : null;
  }
}
