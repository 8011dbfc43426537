package io.qwp.client.table.value.internal;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Converts between a zone's local times and instants, both in milliseconds since 1970. It caches
 * the period in which the last offset applies, so most calls are one addition. Not thread-safe.
 */
public final class ZoneOffsets {
  /** Larger than any change of a zone's offset. */
  private static final long MARGIN_MILLIS = 2 * 86_400_000L;

  private final ZoneRules rules;
  private long offsetMillis;

  /**
   * The cached period stays this far from an offset change, so that it is valid for both local
   * times and instants.
   */
  private long from;

  private long to;

  public ZoneOffsets(ZoneId zone) {
    rules = zone.getRules();
  }

  /**
   * A local time that occurs twice is the earlier one. One that the clocks skip is moved forward by
   * the length of the gap.
   */
  public long toInstant(long localMillis) {
    if (localMillis >= from && localMillis < to) {
      return localMillis - offsetMillis;
    }
    long instant = localMillis - rules.getOffset(local(localMillis)).getTotalSeconds() * 1000L;
    remember(instant);
    return instant;
  }

  public long toLocal(long instantMillis) {
    if (instantMillis < from || instantMillis >= to) {
      remember(instantMillis);
    }
    return instantMillis + offsetMillis;
  }

  /**
   * Whether this local time does not exist because the clocks jump forward over it. The time at
   * which the jump starts is not counted as skipped, because a window can end there.
   */
  public boolean isSkipped(long localMillis) {
    if (localMillis >= from && localMillis < to) {
      return false;
    }
    LocalDateTime local = local(localMillis);
    ZoneOffsetTransition change = rules.getTransition(local);
    return change != null && change.isGap() && local.isAfter(change.getDateTimeBefore());
  }

  private void remember(long instantMillis) {
    Instant instant = Instant.ofEpochMilli(instantMillis);
    ZoneOffsetTransition previous = rules.previousTransition(instant.plusMillis(1));
    ZoneOffsetTransition next = rules.nextTransition(instant);
    offsetMillis = rules.getOffset(instant).getTotalSeconds() * 1000L;
    from = previous == null ? Long.MIN_VALUE : previous.toEpochSecond() * 1000 + MARGIN_MILLIS;
    to = next == null ? Long.MAX_VALUE : next.toEpochSecond() * 1000 - MARGIN_MILLIS;
  }

  private static LocalDateTime local(long millis) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
  }
}
