package io.qwp.client.table.scan;

import java.io.Serializable;
import java.time.Duration;

/**
 * How a table is followed.
 *
 * @param lateness a row waits until the table holds one that is this much newer, or until it has
 *     been visible for this long
 * @param pollInterval how often to look for new rows
 */
public record TailSettings(Duration lateness, Duration pollInterval, LateRows lateRows)
    implements Serializable {

  private static final Duration LONGEST = Duration.ofDays(3650);

  public static final TailSettings DEFAULT =
      new TailSettings(Duration.ZERO, Duration.ofMillis(250), LateRows.FAIL);

  /** What happens when rows arrive behind the reader. */
  public enum LateRows {
    /** The read fails. */
    FAIL,
    /** They are logged and counted, and never read. */
    COUNT
  }

  public TailSettings {
    if (lateness.isNegative() || lateness.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException("The lateness is 0 to 3650 days, but got " + lateness);
    }
    if (pollInterval.compareTo(Duration.ofMillis(1)) < 0 || pollInterval.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "The poll interval is 1 ms to 3650 days, but got " + pollInterval);
    }
  }
}
