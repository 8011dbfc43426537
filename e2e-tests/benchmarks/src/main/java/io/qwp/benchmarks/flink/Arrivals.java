package io.qwp.benchmarks.flink;

import java.util.BitSet;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.table.data.RowData;

/**
 * Reads every field of {@link FollowCost}'s rows, records when each commit has been emitted in
 * full, and fails on a duplicate row. Only one job runs at a time, in this JVM, so the results are
 * kept in static fields.
 */
final class Arrivals implements FilterFunction<RowData> {
  private static final long serialVersionUID = 1L;

  private static volatile CompletableFuture<Boolean> allStored = new CompletableFuture<>();
  private static volatile CompletableFuture<long[]> allCommits = new CompletableFuture<>();

  private final long stored;
  private final int commitRows;
  private final int[] rowsOfCommit;
  private final long[] completeNanos;
  private final BitSet seen = new BitSet();
  private long rows;

  private Arrivals(long stored, int commits, int commitRows) {
    this.stored = stored;
    this.commitRows = commitRows;
    this.rowsOfCommit = new int[commits];
    this.completeNanos = new long[commits];
  }

  /**
   * Creates the function for the next job. Row ids count from 0, through the stored rows and then
   * through each commit.
   */
  static Arrivals expect(long stored, int commits, int commitRows) {
    allStored = new CompletableFuture<>();
    allCommits = new CompletableFuture<>();
    return new Arrivals(stored, commits, commitRows);
  }

  static void onJobEnd(JobResult result) {
    result
        .getSerializedThrowable()
        .ifPresent(
            failure -> {
              allStored.completeExceptionally(failure);
              allCommits.completeExceptionally(failure);
            });
  }

  static void awaitStored() {
    allStored.join();
  }

  /** Waits for all rows, and returns the time at which each commit's last row was emitted. */
  static long[] awaitCommits() {
    return allCommits.join();
  }

  @Override
  public boolean filter(RowData row) {
    long live = row.getLong(0) - stored;
    if (live >= 0) {
      if (seen.get((int) live)) {
        throw new IllegalStateException("Row " + row.getLong(0) + " came twice.");
      }
      seen.set((int) live);
      int commit = (int) (live / commitRows);
      if (++rowsOfCommit[commit] == commitRows) {
        completeNanos[commit] = System.nanoTime();
      }
    }
    if (++rows == stored) {
      allStored.complete(true);
    } else if (rows == stored + (long) rowsOfCommit.length * commitRows) {
      allCommits.complete(completeNanos);
    }
    // Always false, but the JIT compiler cannot know that, so the fields are really read.
    return row.getString(1) == null
        || row.getDouble(2) < 0
        || row.getTimestamp(3, 6).getMillisecond() < 0;
  }
}
