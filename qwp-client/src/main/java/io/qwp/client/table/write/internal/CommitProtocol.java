package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.WriteListener;
import io.qwp.client.table.write.WriteSpec;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Commits a log's transactions in order: each by its commit frame if it is still open, otherwise,
 * or on any doubt, by a replay. Both are safe to repeat while the tables keep their keys, which is
 * checked first and after every failure.
 */
public final class CommitProtocol {
  private final WriteSpec<?> spec;
  private final ServerLink server;
  private final WriteListener listener;
  private final TableGuard guard;
  private final BadRows badRows;

  public CommitProtocol(WriteSpec<?> spec, ServerLink server, WriteListener listener) {
    this.spec = spec;
    this.server = server;
    this.listener = listener;
    guard = new TableGuard(listener);
    badRows = new BadRows(spec, listener);
  }

  /** Returns once the server has acknowledged every row that is not bad. */
  public void commit(LogManifest log, @Nullable LogFiles files) {
    listener.beforeCommit();
    long start = System.nanoTime();
    Retry retry = new Retry(spec, "commit " + log);
    retry.run(() -> checkTables(log), server::makeRoom);
    for (int index = 0; index < log.transactions().size(); index++) {
      if (!server.transactions().commit(log.keyOf(index))) {
        listener.onReplay();
        try (LogReplay replay = new LogReplay(spec, server, badRows, log, index, files)) {
          retry.run(
              () -> {
                checkTables(log);
                replay.attempt();
              },
              server::makeRoom);
        }
      }
      retry.progressed();
    }
    listener.onCommit(Duration.ofNanos(System.nanoTime() - start));
  }

  /** Frees the server of the log's open transactions. The log itself can still be committed. */
  public void rollBack(LogManifest log) {
    for (int index = 0; index < log.transactions().size(); index++) {
      if (server.transactions().rollback(log.keyOf(index))) {
        listener.onRollback();
      }
    }
  }

  private void checkTables(LogManifest log) {
    server.query(
        tables -> {
          log.tables()
              .forEach(table -> guard.check(tables, table, server.transactions()::abortAll));
          return log;
        });
  }
}
