package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.TableBuffer;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.value.internal.TimeParser;
import io.qwp.client.table.value.internal.ZoneOffsets;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.internal.spec.Setting;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Appends times that need conversion to an instant: epoch numbers, text and local times. */
final class ParsedTimeAppender extends TimeAppender {
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?");
  private static final int MAX_LONG_DIGITS = 19;
  private static final long MAX_SECONDS = Long.MAX_VALUE / 2000;

  private final WriteSpec<?> spec;
  private final @Nullable EpochUnit unit;
  private final @Nullable ZoneOffsets zone;
  private final boolean timestampsAreLocal;

  /**
   * Creates an appender.
   *
   * @param unit what numbers count; null if the column takes none
   * @param timestampsAreLocal whether {@link #putTimestamp} gets local times, and not instants
   */
  ParsedTimeAppender(
      Slot slot, WriteSpec<?> spec, @Nullable EpochUnit unit, boolean timestampsAreLocal) {
    super(slot);
    this.spec = spec;
    this.unit = unit;
    this.timestampsAreLocal = timestampsAreLocal;
    ZoneId id = spec.shape().time().zone();
    zone = id == null ? null : new ZoneOffsets(id);
  }

  @Override
  void putTimestamp(long epochMillis, int nanoOfMilli) {
    super.putTimestamp(timestampsAreLocal ? toInstant(epochMillis) : epochMillis, nanoOfMilli);
  }

  @Override
  void putLong(long count) {
    putCount(count, 0);
  }

  @Override
  void putDouble(double count) {
    if (!Double.isFinite(count)) {
      throw new IllegalArgumentException("it is not a time");
    }
    putDecimal(BigDecimal.valueOf(count));
  }

  @Override
  void putDecimal(BigDecimal count) {
    // Counting digits first keeps a huge exponent from being expanded.
    long digits = (long) count.precision() - count.scale();
    BigDecimal whole =
        digits < 1 || digits > MAX_LONG_DIGITS ? null : count.setScale(0, RoundingMode.FLOOR);
    if (whole == null || whole.unscaledValue().bitLength() >= Long.SIZE) {
      throw implausible(0);
    }
    BigDecimal nanos = count.subtract(whole).movePointRight(unit().nanoDigits());
    if (nanos.stripTrailingZeros().scale() > 0) {
      lose(LossyKind.TIME_PRECISION, "it is finer than a nanosecond");
    }
    putCount(whole.longValue(), nanos.longValue());
  }

  @Override
  void putString(String text) {
    String value = text.strip();
    if (NUMBER.matcher(value).matches()) {
      putDecimal(new BigDecimal(value));
      return;
    }
    TemporalAccessor parsed = TimeParser.parse(value);
    Instant time =
        parsed instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) parsed;
    if (Math.abs(time.getEpochSecond()) > MAX_SECONDS) {
      throw outOfRange();
    }
    long millis = parsed instanceof Instant ? time.toEpochMilli() : toInstant(time.toEpochMilli());
    super.putTimestamp(millis, time.getNano() % NANOS_PER_MILLI);
  }

  private void putCount(long count, long furtherNanos) {
    EpochUnit counted = unit();
    if (!counted.isPlausible(count)) {
      throw implausible(count);
    }
    long perMilli = Math.max(1, NANOS_PER_MILLI / counted.nanos());
    long millis = counted == EpochUnit.SECONDS ? count * 1000 : count / perMilli;
    long nanos = count % perMilli * counted.nanos() + furtherNanos;
    super.putTimestamp(millis + nanos / NANOS_PER_MILLI, (int) (nanos % NANOS_PER_MILLI));
  }

  private EpochUnit unit() {
    if (unit == null) {
      throw new IllegalArgumentException(
          buffer.name().equals(TableBuffer.DESIGNATED_TIMESTAMP)
              ? "it is a number, so say what it counts with " + spec.nameOf(Setting.TIMESTAMP_UNIT)
              : "only the designated timestamp can be a number");
    }
    return unit;
  }

  private IllegalArgumentException implausible(long count) {
    String likely = "";
    for (EpochUnit other : EpochUnit.values()) {
      if (other.isPlausible(count)) {
        likely = ". Its size is that of a time in '" + other + "'";
      }
    }
    return new IllegalArgumentException(
        "%s is '%s', in which it is not a time from 1971 to 2969%s"
            .formatted(spec.nameOf(Setting.TIMESTAMP_UNIT), unit(), likely));
  }

  private long toInstant(long localMillis) {
    if (zone == null) {
      throw new IllegalArgumentException(
          "it has no offset, and the session is not in UTC. Name its zone with "
              + spec.nameOf(Setting.TIME_ZONE));
    }
    if (zone.isSkipped(localMillis)) {
      lose(LossyKind.SKIPPED_TIME, "the clocks of " + spec.shape().time().zone() + " skip it");
    }
    return zone.toInstant(localMillis);
  }
}
