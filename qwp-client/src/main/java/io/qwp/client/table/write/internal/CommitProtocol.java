package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.WriteListener;
import io.qwp.client.table.write.WriteSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Commits a log's transactions in order: each by its commit frame if it is still open, otherwise,
 * or on any doubt, by a replay. Both are safe to repeat while the tables keep their keys, which is
 * checked first and after every failure.
 */
public final class CommitProtocol {
  private final WriteSpec<?> spec;
  private final ServerLink link;
  private final WriteListener listener;
  private final BadRows badRows;

  public CommitProtocol(WriteSpec<?> spec, ServerLink link, WriteListener listener) {
    this.spec = spec;
    this.link = link;
    this.listener = listener;
    badRows = new BadRows(spec, listener);
  }

  /** Returns once the server has acknowledged every row that is not bad. */
  public void commit(LogManifest log) {
    commit(log, null);
  }

  /**
   * As {@link #commit(LogManifest)}, but stands down as soon as a receipt covers the log. This task
   * may have outlived a failover, and its rows would replace its successor's newer ones.
   *
   * @return false if it stood down
   */
  boolean commit(LogManifest log, @Nullable LogFiles files) {
    listener.beforeCommit();
    long start = System.nanoTime();
    Retry retry = new Retry(spec, "commit " + log);
    retry.run(() -> checkTables(log), link::makeRoom);
    for (int index = 0; index < log.transactions().size(); index++) {
      if (isSuperseded(log, files)) {
        return false;
      }
      if (!link.transactions().commit(log.keyOf(index)) && !replay(log, index, files, retry)) {
        return false;
      }
      retry.progressed();
    }
    listener.onCommit(Duration.ofNanos(System.nanoTime() - start));
    return true;
  }

  private boolean replay(LogManifest log, int index, @Nullable LogFiles files, Retry retry) {
    listener.onReplay();
    try (LogReplay replay = new LogReplay(spec, link, badRows, log, index, files)) {
      return retry.get(
          () -> {
            checkTables(log);
            if (isSuperseded(log, files)) {
              return false;
            }
            replay.attempt();
            return true;
          },
          link::makeRoom);
    }
  }

  private static boolean isSuperseded(LogManifest log, @Nullable LogFiles files) {
    try {
      return files != null && files.readReceipt() >= log.sequence();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the receipt for " + log, e);
    }
  }

  /** Frees the server of the log's open transactions. The log itself can still be committed. */
  public void rollBack(LogManifest log) {
    for (int index = 0; index < log.transactions().size(); index++) {
      if (link.transactions().rollback(log.keyOf(index))) {
        listener.onRollback();
      }
    }
  }

  private void checkTables(LogManifest log) {
    link.server().check(log.tables(), listener, link.transactions()::abortAll);
  }
}
