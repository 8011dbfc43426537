package io.qwp.client.table.scan.internal.query;

import io.qwp.client.table.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Optional;

/**
 * Describes a type whose values are whole multiples of a fixed step: an integer, a decimal or a
 * timestamp.
 *
 * @param min the smallest value that is not NULL, in steps
 * @param timeDigits the number of fractional digits of a second for a time type, and otherwise 0
 */
record Steps(ColumnType type, BigInteger min, BigInteger max, int timeDigits) {

  static Optional<Steps> of(ColumnType type) {
    return Optional.ofNullable(
        switch (type.kind()) {
          case BYTE -> bounded(type, Byte.MIN_VALUE, Byte.MAX_VALUE, 0);
          case SHORT -> bounded(type, Short.MIN_VALUE, Short.MAX_VALUE, 0);
          case INT -> bounded(type, -Integer.MAX_VALUE, Integer.MAX_VALUE, 0);
          case LONG -> bounded(type, -Long.MAX_VALUE, Long.MAX_VALUE, 0);
          case DATE -> bounded(type, -Long.MAX_VALUE, Long.MAX_VALUE, 3);
          case TIMESTAMP -> bounded(type, -Long.MAX_VALUE, Long.MAX_VALUE, 6);
          case TIMESTAMP_NS -> bounded(type, -Long.MAX_VALUE, Long.MAX_VALUE, 9);
          case DECIMAL -> {
            BigInteger max = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
            yield new Steps(type, max.negate(), max, 0);
          }
          default -> null;
        });
  }

  /**
   * Converts a value to steps, with a fraction if it lies between two. Returns empty if it is not
   * comparable with this type.
   */
  Optional<BigDecimal> count(Object value) {
    if (value instanceof Instant instant && timeDigits > 0) {
      BigDecimal seconds =
          BigDecimal.valueOf(instant.getEpochSecond())
              .add(BigDecimal.valueOf(instant.getNano(), 9));
      return Optional.of(seconds.movePointRight(timeDigits));
    }
    if (!(value instanceof Number number) || !Double.isFinite(number.doubleValue())) {
      return Optional.empty();
    }
    BigDecimal exact =
        number instanceof Double || number instanceof Float
            ? new BigDecimal(number.doubleValue())
            : new BigDecimal(number.toString());
    return Optional.of(isDecimal() ? exact.movePointRight(type.scale()) : exact);
  }

  String literal(BigInteger count) {
    return switch (type.kind()) {
      case TIMESTAMP, TIMESTAMP_NS -> TimeColumn.literal(count.longValueExact(), type);
      case DECIMAL -> new BigDecimal(count, type.scale()).toPlainString() + "m";
      // Without the suffix, the server would read Integer.MIN_VALUE as an INT NULL.
      case LONG, DATE -> count + "L";
      default -> count.toString();
    };
  }

  private boolean isDecimal() {
    return type.kind() == ColumnType.Kind.DECIMAL;
  }

  private static Steps bounded(ColumnType type, long min, long max, int timeDigits) {
    return new Steps(type, BigInteger.valueOf(min), BigInteger.valueOf(max), timeDigits);
  }
}
