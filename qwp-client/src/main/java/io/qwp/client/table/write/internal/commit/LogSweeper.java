package io.qwp.client.table.write.internal.commit;

import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.internal.concurrent.Deadline;
import io.qwp.client.table.write.internal.ledger.Database;
import io.qwp.client.table.write.internal.ledger.Progress;
import io.qwp.client.table.write.internal.ledger.WriterId;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.log.LogFiles;
import io.qwp.client.table.write.internal.log.LogManifest;
import io.qwp.client.table.write.internal.log.LogStorage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the files that ended attempts have left, where no checkpoint or savepoint needs them. */
public final class LogSweeper {
  private static final Logger LOG = LoggerFactory.getLogger(LogSweeper.class);
  private static final Duration INTERVAL = Duration.ofMinutes(10);

  private final Database database;
  private final LogStorage storage;
  private final Duration retention;
  private @Nullable Deadline next;

  public LogSweeper(ServerLink link, LogStorage storage, Duration retention) {
    this.database = link.database();
    this.storage = storage;
    this.retention = retention;
  }

  /** Sweeps if a sweep is due. The log must be this job's, from a completed checkpoint. */
  public void sweepAfter(LogManifest log) {
    String directory = log.directory();
    if (directory == null || (next != null && !next.isExpired())) {
      return;
    }
    next = Deadline.afterMillis(INTERVAL.toMillis());
    try {
      for (LogStorage.Entry entry : storage.list(directory + "/" + log.database())) {
        WriterId other = WriterId.parse(entry.name());
        boolean replaced = log.writer().replaces(other);
        // One subtask is enough to clear up after other jobs.
        if (entry.directory()
            && (replaced || log.writer().subtask() == 0)
            && !other.equals(log.writer())) {
          sweep(new LogFiles(storage, directory, log.database(), other), other, replaced);
        }
      }
    } catch (QwpInterruptedException e) {
      throw e;
    } catch (IOException | QwpException e) {
      LOG.warn(
          "Could not delete the unneeded transaction logs in {}. This is tried again later.",
          directory,
          e);
    }
  }

  private void sweep(LogFiles files, WriterId writer, boolean replaced) throws IOException {
    Progress progress = Progress.of(database.read(writer));
    long quietMicros = database.clock().micros() - progress.micros();
    boolean expired =
        progress.committed() > 0 && quietMicros > 2 * TimeUnit.MICROSECONDS.convert(retention);
    List<LogFiles.File> found = files.list();
    long lastNeeded =
        Math.max(
            progress.committed(),
            Math.max(
                LogFiles.last(found, LogFiles.Kind.MANIFEST),
                LogFiles.last(found, LogFiles.Kind.SAVEPOINT)));
    files.delete(
        sequence ->
            (expired && sequence <= progress.committed()) || (replaced && sequence > lastNeeded));
    if (expired || replaced) {
      files.deleteDirectoryIfEmpty();
    }
  }
}
