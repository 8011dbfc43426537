package io.qwp.client.pool.internal;

import io.qwp.client.config.ConfigKey;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import java.util.concurrent.TimeUnit;

/**
 * The size and the time limits of one pool.
 *
 * @param maxKey the key that sets {@code max}, for error messages
 */
record PoolLimits(
    int min,
    int max,
    String maxKey,
    long acquireTimeoutMillis,
    long idleTimeoutMillis,
    long maxLifetimeMillis) {
  static PoolLimits of(QwpConfig config, ConfigKey<Integer> minKey, ConfigKey<Integer> maxKey) {
    return new PoolLimits(
        config.get(minKey),
        config.get(maxKey),
        maxKey.name(),
        config.get(Keys.ACQUIRE_TIMEOUT_MS),
        config.get(Keys.IDLE_TIMEOUT_MS),
        config.get(Keys.MAX_LIFETIME_MS));
  }

  boolean isExpired(long idleNanos, long ageNanos) {
    return reaches(idleNanos, idleTimeoutMillis) || reaches(ageNanos, maxLifetimeMillis);
  }

  private static boolean reaches(long nanos, long limitMillis) {
    return limitMillis > 0 && nanos >= TimeUnit.MILLISECONDS.toNanos(limitMillis);
  }
}
