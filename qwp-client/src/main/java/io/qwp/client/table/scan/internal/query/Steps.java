package io.qwp.client.table.scan.internal.query;

import io.qwp.client.table.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Optional;

/**
 * A type whose values are whole numbers of some step: an integer, a decimal or a timestamp.
 *
 * @param min the smallest count that is not NULL
 * @param timeDigits the decimal places of a second, for a type that holds instants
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

  /** The value in steps, with a fraction if it lies between two; empty if it is of another kind. */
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
      // Without the suffix, one number would be the NULL of INT.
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
