package io.qwp.client.internal.values;

import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Exact decimal conversions. A value that would be rounded or overflow throws {@link
 * IllegalArgumentException}.
 */
public final class Decimals {
  private static final int MAX_EXPONENT = 1024;
  private static final int MAX_TEXT_LENGTH = 2 * MAX_EXPONENT;
  private static final Pattern TEXT =
      Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?0*(\\d{1,4}))?");

  private Decimals() {}

  /** Reads text such as {@code 12.50}, {@code .5}, {@code 5.} or {@code -2.5e2}. */
  public static BigDecimal parse(CharSequence text) {
    String trimmed = text.toString().strip();
    Matcher parts = TEXT.matcher(trimmed);
    if (trimmed.length() > MAX_TEXT_LENGTH
        || !parts.matches()
        || (parts.group(1) != null && Integer.parseInt(parts.group(1)) > MAX_EXPONENT)) {
      throw new IllegalArgumentException(
          "'%.80s' is not a decimal: expected digits such as -1234.50, with an exponent of up to %d"
              .formatted(trimmed, MAX_EXPONENT));
    }
    return new BigDecimal(trimmed);
  }

  public static void checkScale(QwpType type, int scale) {
    if (scale < 0 || scale > type.maxPrecision()) {
      throw new IllegalArgumentException(
          "the scale of a %s is 0 to %d, but got %d".formatted(type, type.maxPrecision(), scale));
    }
  }

  /** The value times ten to the power of {@code scale}, which must be whole and fit the type. */
  public static BigInteger unscaled(BigDecimal value, QwpType type, int scale) {
    BigDecimal rescaled = round(value, type.maxPrecision(), scale);
    if (rescaled == null) {
      throw new IllegalArgumentException(
          "%s needs %d digits at scale %d, but a %s holds %d"
              .formatted(
                  value,
                  Math.max(digits(value, scale), type.maxPrecision() + 1L),
                  scale,
                  type,
                  type.maxPrecision()));
    }
    if (rescaled.compareTo(value) != 0) {
      throw new IllegalArgumentException(
          "%s would have to be rounded to fit the scale of %d, which is the writer's or that of the batch's first value; give every value the same scale"
              .formatted(value, scale));
    }
    return rescaled.unscaledValue();
  }

  /**
   * Rounds half up to the scale. Returns null if the result has more than {@code precision} digits.
   */
  public static @Nullable BigDecimal round(BigDecimal value, int precision, int scale) {
    // Counting digits first keeps a huge exponent from being expanded.
    long digits = digits(value, scale);
    boolean vanishes = value.signum() == 0 || digits < 0;
    if (!vanishes && digits > precision) {
      return null;
    }
    BigDecimal rounded = (vanishes ? BigDecimal.ZERO : value).setScale(scale, RoundingMode.HALF_UP);
    return rounded.precision() > precision ? null : rounded;
  }

  private static long digits(BigDecimal value, int scale) {
    return (long) value.precision() - value.scale() + scale;
  }
}
