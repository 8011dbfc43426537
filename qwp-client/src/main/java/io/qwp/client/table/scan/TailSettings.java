package io.qwp.client.table.scan;

import io.qwp.client.internal.Internal;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table is followed.
 *
 * @param lateness the watermark passes a row once the table holds one that is this much newer, or
 *     once the row has been visible for this long
 * @param pollInterval how often to look for new rows
 * @param lateRows what happens to a change that the reader cannot deliver
 * @param changelogMode null is upsert for a materialized view, and otherwise insert-only
 * @param key the columns that identify a row; empty for the table's own
 * @param recentRows among how many of the newest rows any number of late ones can be told apart
 * @param clockSkew how far ahead of the server's clock a row may be and still move the watermark
 * @param deletes whether the consumer of an upsert read can take deletes
 */
public record TailSettings(
    Duration lateness,
    Duration pollInterval,
    LateRows lateRows,
    @Nullable ChangelogMode changelogMode,
    List<String> key,
    int recentRows,
    Duration clockSkew,
    boolean deletes)
    implements Serializable {

  public static final int MAX_RECENT_ROWS = 50_000_000;

  private static final Duration LONGEST = Duration.ofDays(3650);
  private static final Duration CLOCK_TOLERANCE = Duration.ofSeconds(10);

  public static final TailSettings DEFAULT =
      new TailSettings(
          Duration.ZERO,
          Duration.ofMillis(250),
          LateRows.FAIL,
          null,
          List.of(),
          1_000_000,
          Duration.ZERO,
          false);

  /**
   * What happens to a change that the reader cannot deliver: too many late rows far back in the
   * history, or a changed row in an insert-only read.
   */
  public enum LateRows {
    /** The read fails. Its last checkpoint can be restored with either of the other choices. */
    FAIL,
    /** The rows are logged, counted and left out. */
    COUNT,
    /** The rows are delivered, at the price of repeating others that are near them in time. */
    REREAD
  }

  /** What a change to a delivered row means. */
  public enum ChangelogMode {
    /** It cannot be delivered, and is left to {@link LateRows}. */
    INSERT_ONLY,
    /** The row is delivered again, and replaces the earlier one with its key. */
    UPSERT;

    /** Reads a name in any letter case, with a hyphen or an underscore. */
    public static ChangelogMode parse(String text) {
      for (ChangelogMode mode : values()) {
        if (mode.toString().equalsIgnoreCase(text.strip().replace('_', '-'))) {
          return mode;
        }
      }
      throw new IllegalArgumentException(
          "The changelog mode is 'insert-only' or 'upsert', but got '" + text + "'");
    }

    /** As the option spells it. */
    @Override
    public String toString() {
      return this == UPSERT ? "upsert" : "insert-only";
    }
  }

  public TailSettings {
    checkNotNegative("lateness", lateness);
    checkNotNegative("clock skew", clockSkew);
    if (pollInterval.compareTo(Duration.ofMillis(1)) < 0 || pollInterval.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "The poll interval is 1 ms to 3650 days, but got " + pollInterval);
    }
    if (recentRows < 1 || recentRows > MAX_RECENT_ROWS) {
      throw new IllegalArgumentException(
          "The number of recent rows is 1 to %d, but got %d"
              .formatted(MAX_RECENT_ROWS, recentRows));
    }
    key = List.copyOf(key);
  }

  private static void checkNotNegative(String name, Duration value) {
    if (value.isNegative() || value.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException("The " + name + " is 0 to 3650 days, but got " + value);
    }
  }

  public TailSettings withLateness(Duration value) {
    return new TailSettings(
        value, pollInterval, lateRows, changelogMode, key, recentRows, clockSkew, deletes);
  }

  public TailSettings withPollInterval(Duration value) {
    return new TailSettings(
        lateness, value, lateRows, changelogMode, key, recentRows, clockSkew, deletes);
  }

  public TailSettings withLateRows(LateRows value) {
    return new TailSettings(
        lateness, pollInterval, value, changelogMode, key, recentRows, clockSkew, deletes);
  }

  public TailSettings withChangelogMode(ChangelogMode value) {
    return new TailSettings(
        lateness, pollInterval, lateRows, value, key, recentRows, clockSkew, deletes);
  }

  public TailSettings withKey(List<String> value) {
    return new TailSettings(
        lateness, pollInterval, lateRows, changelogMode, value, recentRows, clockSkew, deletes);
  }

  public TailSettings withRecentRows(int value) {
    return new TailSettings(
        lateness, pollInterval, lateRows, changelogMode, key, value, clockSkew, deletes);
  }

  public TailSettings withClockSkew(Duration value) {
    return new TailSettings(
        lateness, pollInterval, lateRows, changelogMode, key, recentRows, value, deletes);
  }

  public TailSettings withDeletes(boolean value) {
    return new TailSettings(
        lateness, pollInterval, lateRows, changelogMode, key, recentRows, clockSkew, value);
  }

  public boolean isUpsert() {
    return changelogMode == ChangelogMode.UPSERT;
  }

  /**
   * The event time from which a row must be hidden from a watermark generator of the user's. Such a
   * generator cannot be shown the row later, so clocks that are a few seconds apart are tolerated.
   */
  @Internal
  public long futureFromMillis(long nowMillis) {
    return nowMillis + clockSkew.plus(CLOCK_TOLERANCE).toMillis();
  }
}
