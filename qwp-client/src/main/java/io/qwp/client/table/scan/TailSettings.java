package io.qwp.client.table.scan;

import io.qwp.client.internal.Internal;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a continuous read, which follows a table as it changes.
 *
 * @param lateness how long the watermark waits for out-of-order rows. It passes a row once the
 *     table holds one that is this much newer, or once the row has been visible for this long.
 * @param pollInterval how often to check the table for changes
 * @param lateRows what to do with a change that the reader cannot deliver
 * @param changelogMode how changed rows are treated. Null means upsert for a materialized view and
 *     insert-only for a table.
 * @param key the columns that identify a row, or empty to use the table's own key
 * @param recentRows how many of the newest rows are tracked individually. Any number of late rows
 *     can be found among them.
 * @param clockSkew how far ahead of the server's clock a row may be and still move the watermark
 * @param deletes whether the consumer of an upsert read accepts deletes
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

  /** The highest value of {@code recentRows}. */
  public static final int MAX_RECENT_ROWS = 50_000_000;

  private static final Duration LONGEST = Duration.ofDays(3650);
  private static final Duration CLOCK_TOLERANCE = Duration.ofSeconds(10);

  /** The settings of a read that sets no option. */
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
   * What to do with a change that the reader cannot deliver exactly: too many late rows far back in
   * the history, or a changed row in an insert-only read.
   */
  public enum LateRows {
    /**
     * Fails the read. Its last checkpoint can then be restored with {@link #COUNT} or {@link
     * #REREAD}.
     */
    FAIL,
    /** Logs and counts the rows, and skips them. */
    COUNT,
    /**
     * Delivers the rows by reading their time range again, which repeats other rows in that range.
     */
    REREAD
  }

  /** How a continuous read treats a row that changes after it was delivered. */
  public enum ChangelogMode {
    /** The change cannot be delivered, and {@link LateRows} decides what happens. */
    INSERT_ONLY,
    /** The row is delivered again as an update that replaces the earlier row with the same key. */
    UPSERT;

    /** Parses a mode's name, in any letter case and with a hyphen or an underscore. */
    public static ChangelogMode parse(String text) {
      for (ChangelogMode mode : values()) {
        if (mode.toString().equalsIgnoreCase(text.strip().replace('_', '-'))) {
          return mode;
        }
      }
      throw new IllegalArgumentException(
          "The changelog mode is 'insert-only' or 'upsert', but got '" + text + "'");
    }

    /** Returns the name as it is written in the connector option. */
    @Override
    public String toString() {
      return this == UPSERT ? "upsert" : "insert-only";
    }
  }

  /** Throws {@link IllegalArgumentException} if a value is out of range. */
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

  /** Returns a copy that holds the watermark back by this long. */
  public TailSettings withLateness(Duration value) {
    return new TailSettings(
        value, pollInterval, lateRows, changelogMode, key, recentRows, clockSkew, deletes);
  }

  /** Returns a copy that looks for changes this often. */
  public TailSettings withPollInterval(Duration value) {
    return new TailSettings(
        lateness, value, lateRows, changelogMode, key, recentRows, clockSkew, deletes);
  }

  /** Returns a copy with this policy for rows that cannot be delivered exactly once. */
  public TailSettings withLateRows(LateRows value) {
    return new TailSettings(
        lateness, pollInterval, value, changelogMode, key, recentRows, clockSkew, deletes);
  }

  /** Returns a copy that reads inserts only, or upserts. */
  public TailSettings withChangelogMode(ChangelogMode value) {
    return new TailSettings(
        lateness, pollInterval, lateRows, value, key, recentRows, clockSkew, deletes);
  }

  /** Returns a copy in which these columns identify a row in an upsert read. */
  public TailSettings withKey(List<String> value) {
    return new TailSettings(
        lateness, pollInterval, lateRows, changelogMode, value, recentRows, clockSkew, deletes);
  }

  /** Returns a copy that remembers this many of the newest rows one by one. */
  public TailSettings withRecentRows(int value) {
    return new TailSettings(
        lateness, pollInterval, lateRows, changelogMode, key, value, clockSkew, deletes);
  }

  /**
   * Returns a copy that counts a row as dated in the future once it is this far ahead of the clock.
   */
  public TailSettings withClockSkew(Duration value) {
    return new TailSettings(
        lateness, pollInterval, lateRows, changelogMode, key, recentRows, value, deletes);
  }

  /** Returns a copy that does, or does not, emit deletes in an upsert read. */
  public TailSettings withDeletes(boolean value) {
    return new TailSettings(
        lateness, pollInterval, lateRows, changelogMode, key, recentRows, clockSkew, value);
  }

  /** Returns whether upserts have been chosen explicitly. */
  public boolean isUpsert() {
    return changelogMode == ChangelogMode.UPSERT;
  }

  /**
   * Returns the event time from which rows count as future rows and are hidden from a user's
   * watermark generator. Such a generator never sees a hidden row, so clocks that differ by a few
   * seconds are tolerated.
   */
  @Internal
  public long futureFromMillis(long nowMillis) {
    return nowMillis + clockSkew.plus(CLOCK_TOLERANCE).toMillis();
  }
}
