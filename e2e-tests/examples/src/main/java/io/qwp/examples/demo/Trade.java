package io.qwp.examples.demo;

import java.io.Serializable;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row of the demo's table. */
record Trade(
    @Nullable String symbol,
    @Nullable String side,
    @Nullable Double price,
    @Nullable Double amount,
    Instant timestamp)
    implements Serializable {

  /**
   * Returns a 64-bit hash of all five values, so that millions of rows can be compared in memory.
   */
  long fingerprint() {
    long hash = mix(Objects.hashCode(symbol), Objects.hashCode(side));
    hash = mix(hash, price == null ? -1 : Double.doubleToLongBits(price));
    hash = mix(hash, amount == null ? -1 : Double.doubleToLongBits(amount));
    return mix(mix(hash, timestamp.getEpochSecond()), timestamp.getNano());
  }

  private static long mix(long hash, long value) {
    return (Long.rotateLeft(hash * 0x9E3779B97F4A7C15L, 29) ^ value) * 0xBF58476D1CE4E5B9L;
  }
}
