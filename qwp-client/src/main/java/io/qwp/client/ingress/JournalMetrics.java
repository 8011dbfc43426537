package io.qwp.client.ingress;

/**
 * A snapshot of a journal's counters.
 *
 * @param segments segment files in use
 * @param syncs completed syncs to disk
 * @param syncFailures syncs that failed
 * @param waiters appends that wait for room now
 * @param stalls appends that have had to wait for room
 * @param timeouts appends that gave up waiting
 */
public record JournalMetrics(
    int segments, long syncs, long syncFailures, int waiters, long stalls, long timeouts) {
  /** What a sender with no journal reports. */
  public static final JournalMetrics NONE = new JournalMetrics(0, 0, 0, 0, 0, 0);
}
