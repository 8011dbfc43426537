package io.qwp.client.table.write.internal.log;

import io.qwp.client.table.write.internal.ledger.ServerClock;
import io.qwp.client.table.write.internal.ledger.WalPosition;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one writer's committed logs for the retention period. They are kept in the writer's
 * directory. Small ones are also kept in memory, for a job that has no directory.
 */
public final class KeptLogs {
  private static final Logger LOG = LoggerFactory.getLogger(KeptLogs.class);
  private static final long MAX_MEMORY_BYTES = 32 << 20;

  private final @Nullable LogFiles files;
  private final boolean changesFiles;
  private final long retentionMicros;
  private final NavigableMap<Long, KeptLog> inMemory = new TreeMap<>();

  /** For each sequence, when the retention of the logs up to it started, by the server's clock. */
  private final NavigableMap<Long, Long> keptSince = new TreeMap<>();

  private long memoryBytes;

  /**
   * Pass false for {@code changesFiles} if the logs belong to another database, whose job may still
   * need them.
   */
  public KeptLogs(@Nullable LogFiles files, boolean changesFiles, Duration retention) {
    this.files = files;
    this.changesFiles = changesFiles;
    retentionMicros = TimeUnit.MICROSECONDS.convert(retention);
  }

  /** Keeps a log that is about to be committed. */
  public void add(LogManifest log, List<WalPosition> positionsBefore) {
    if (retentionMicros == 0) {
      return;
    }
    KeptLog kept = new KeptLog(log.copy(), positionsBefore);
    memoryBytes += sizeOf(kept) - sizeOf(inMemory.put(log.sequence(), kept));
    while (memoryBytes > MAX_MEMORY_BYTES) {
      memoryBytes -= sizeOf(inMemory.pollFirstEntry().getValue());
    }
    if (files != null && changesFiles) {
      try {
        files.writeManifest(kept);
      } catch (IOException e) {
        LOG.warn("Could not keep a copy of {}, so only this task can send it again.", log, e);
      }
    }
  }

  /** A log with all its frames, if it is still kept. */
  public Optional<KeptLog> find(long sequence) throws IOException {
    KeptLog kept = inMemory.get(sequence);
    if (kept == null && files != null && files.has(LogFiles.Kind.MANIFEST, sequence)) {
      try {
        kept = files.readManifest(sequence);
      } catch (EOFException e) {
        LOG.warn("{} is cut short.", files.pathOf(LogFiles.Kind.MANIFEST, sequence));
      }
    }
    return kept != null && hasFrames(kept.log()) ? Optional.of(kept) : Optional.empty();
  }

  public boolean hasFrames(LogManifest log) throws IOException {
    return log.inline() != null || (files != null && files.has(LogFiles.Kind.LOG, log.sequence()));
  }

  /** Starts the retention period of the logs up to a sequence, unless it has started already. */
  public void startRetention(long sequence, ServerClock now) {
    keptSince.tailMap(sequence, true).clear();
    keptSince.put(sequence, now.micros());
  }

  /** Suspends the expiry of all logs, since any of them may have to be sent again. */
  public void stopRetention() {
    keptSince.clear();
  }

  public void deleteExpired(ServerClock now) {
    long last = 0;
    while (!keptSince.isEmpty()
        && now.micros() - keptSince.firstEntry().getValue() >= retentionMicros) {
      last = keptSince.pollFirstEntry().getKey();
    }
    if (last > 0) {
      deleteUpTo(last);
    }
  }

  private void deleteUpTo(long sequence) {
    Map<Long, KeptLog> expired = inMemory.headMap(sequence, true);
    expired.values().forEach(kept -> memoryBytes -= sizeOf(kept));
    expired.clear();
    if (files != null && changesFiles) {
      try {
        files.delete(other -> other <= sequence);
      } catch (IOException e) {
        LOG.warn("Could not delete committed transaction logs. A later job tries again.", e);
      }
    }
  }

  private static long sizeOf(@Nullable KeptLog kept) {
    return kept == null || kept.log().inline() == null ? 0 : kept.log().bytes();
  }
}
