package io.qwp.client.table.write;

import io.qwp.client.table.write.internal.CommitProtocol;
import io.qwp.client.table.write.internal.LogFiles;
import io.qwp.client.table.write.internal.Receipts;
import io.qwp.client.table.write.internal.RemoteServer;
import io.qwp.client.table.write.internal.ServerLink;
import java.io.IOException;
import java.time.Instant;

/**
 * The second half of a two-phase write. The log is the truth, an open transaction is only a head
 * start, and every commit can be repeated safely. Not thread-safe; an interrupt cancels a commit.
 */
public final class LogCommitter implements AutoCloseable {
  final ServerLink link;
  final LogStorage storage;
  final LogOptions options;

  private final CommitProtocol protocol;
  private final Receipts receipts;

  /**
   * Connects only when there is something to do.
   *
   * @param maxOpenTransactions how many a {@linkplain LogWriter#openBeside writer beside it} holds
   */
  public LogCommitter(
      WriteSpec<?> spec,
      LogStorage storage,
      LogOptions options,
      int maxOpenTransactions,
      WriteListener listener) {
    this(
        spec,
        new ServerLink(spec, new RemoteServer(spec), maxOpenTransactions),
        storage,
        options,
        listener);
  }

  LogCommitter(
      WriteSpec<?> spec,
      ServerLink link,
      LogStorage storage,
      LogOptions options,
      WriteListener listener) {
    this.link = link;
    this.storage = storage;
    this.options = options;
    protocol = new CommitProtocol(spec, link, listener);
    receipts = new Receipts(spec, storage, options.ignoreMissing(), protocol);
  }

  /**
   * Deletes the logs of all writers that are older than a time, committed or not.
   *
   * @return how many were deleted
   */
  public static int deleteLogsBefore(Instant time, LogStorage storage, String directory)
      throws IOException {
    return LogFiles.deleteOlderThan(storage, directory, time);
  }

  /**
   * Stores the log's rows unless that was done before, and deletes the log. It retries through an
   * outage until the commit timeout. A writer's logs must come in the order they were prepared.
   */
  public void commit(PreparedLog log) throws IOException {
    receipts.commitOnce(log.manifest);
  }

  /** Rolls back the log's open transactions. The log stays, and must still be committed. */
  public void rollBack(PreparedLog log) {
    protocol.rollBack(log.manifest);
  }

  @Override
  public void close() {
    link.close();
  }
}
