package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.internal.commit.ExactCommits;
import io.qwp.client.table.write.internal.commit.LogSweeper;
import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.client.table.write.internal.link.RemoteServer;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.log.LogFiles;
import io.qwp.client.table.write.internal.log.LogStorage;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.io.IOException;
import java.time.Instant;

/**
 * The second phase of a two-phase write: commits the logs that a {@link LogWriter} prepared. It
 * commits a log's transactions directly if they are still open, and otherwise replays them from the
 * log. The ledger in the database records which logs are committed. Not thread-safe; an interrupt
 * cancels a commit.
 */
public final class LogCommitter implements AutoCloseable {
  final ServerLink link;
  final LogStorage storage;
  final LogOptions options;
  private final TaskPlace place;
  private final ExactCommits commits;
  private final LogSweeper sweeper;
  private final WriteListener listener;

  /**
   * Creates a committer, which connects on first use.
   *
   * @param maxOpenTransactions the most transactions that a {@linkplain LogWriter#openBeside writer
   *     in the same task} may keep open
   */
  public LogCommitter(
      WriteSpec<?> spec,
      TaskPlace place,
      LogStorage storage,
      LogOptions options,
      int maxOpenTransactions,
      WriteListener listener) {
    this(
        spec,
        place,
        new ServerLink(spec, new RemoteServer(spec), maxOpenTransactions),
        storage,
        options,
        listener);
  }

  LogCommitter(
      WriteSpec<?> spec,
      TaskPlace place,
      ServerLink link,
      LogStorage storage,
      LogOptions options,
      WriteListener listener) {
    this.place = place;
    this.link = link;
    this.storage = storage;
    this.options = options;
    this.listener = listener;
    commits = new ExactCommits(spec, link, place, storage, options, listener);
    sweeper = new LogSweeper(link, storage, options.retention());
  }

  /**
   * Deletes the logs of all writers that are older than a time, committed or not.
   *
   * @return how many files were deleted
   */
  public static int deleteLogsBefore(Instant time, LogStorage storage, String directory)
      throws IOException {
    return LogFiles.deleteOlderThan(storage, directory, time);
  }

  /**
   * Stores the log's rows unless that was done before. It retries through an outage until the
   * commit timeout. Logs must come in the order they were prepared, once their checkpoint is
   * complete.
   */
  public void commit(PreparedLog log) {
    commits.commit(log.manifest);

    // Sweeping is safe only after this attempt has completed a checkpoint of its own.
    if (place.isBeside(log.manifest.writer())) {
      sweeper.sweepAfter(log.manifest);
    }
  }

  /** Rolls back the log's open transactions. The log stays, and must still be committed. */
  public void rollBack(PreparedLog log) {
    link.rollBack(log.manifest, listener);
  }

  @Override
  public void close() {
    link.close();
  }
}
