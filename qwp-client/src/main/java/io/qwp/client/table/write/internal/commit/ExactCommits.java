package io.qwp.client.table.write.internal.commit;

import io.qwp.client.error.QwpException;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.TableUnavailableException;
import io.qwp.client.table.write.internal.encode.BadRows;
import io.qwp.client.table.write.internal.ledger.ServerClock;
import io.qwp.client.table.write.internal.ledger.WalPosition;
import io.qwp.client.table.write.internal.ledger.WriterId;
import io.qwp.client.table.write.internal.link.Retry;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.log.LogFiles;
import io.qwp.client.table.write.internal.log.LogManifest;
import io.qwp.client.table.write.internal.log.LogStorage;
import io.qwp.client.table.write.internal.log.TransactionKey;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.Setting;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits each log exactly once. The ledger in the database records how far a writer's logs are
 * committed, so a restored log that it covers is neither read nor sent.
 *
 * <p>After a restore, and whenever the server may have restarted, this first checks that the
 * database still has every acknowledged log. It sends lost logs again, and fails if they are no
 * longer kept.
 */
public final class ExactCommits implements Commits {
  private static final Logger LOG = LoggerFactory.getLogger(ExactCommits.class);

  private final CommitContext context;
  private final ServerLink link;
  private final TaskPlace place;
  private final @Nullable LogStorage storage;
  private final LogOptions options;

  /** Oldest first, which is the order in which their upserts must be sent again. */
  private final Map<WriterId, WriterHistory> histories = new LinkedHashMap<>();

  private final Set<WriterId> verified = new HashSet<>();
  private final Map<TransactionKey, LogCommit> inProgress = new HashMap<>();

  private @Nullable String databaseId;

  public ExactCommits(
      WriteSpec<?> spec,
      ServerLink link,
      TaskPlace place,
      @Nullable LogStorage storage,
      LogOptions options,
      WriteListener listener) {
    this.link = link;
    this.place = place;
    this.storage = storage;
    this.options = options;
    context =
        new CommitContext(
            spec, link, new RestartWatch(link.database()), new BadRows(spec, listener), listener);
  }

  @Override
  public void commit(LogManifest log) {
    long start = System.nanoTime();
    Retry retry = new Retry(context.spec(), "commit " + log, link::sleep);
    try {
      retry.run(() -> attempt(log, retry), this::prepareRetry);
      checkNoDoubles();
    } finally {
      inProgress.clear();
    }
    // If another committer stored the log first, this one's transactions are still open.
    link.rollBack(log, context.listener());
    if (!log.isMarker()) {
      context.listener().onCommit(Duration.ofNanos(System.nanoTime() - start));
    }
  }

  private void prepareRetry(QwpException failure) {
    link.prepareRetry(failure);
    if (!(failure instanceof TableUnavailableException)) {
      verified.clear();
      databaseId = null;
    }
  }

  private void attempt(LogManifest log, Retry retry) {
    ServerClock now = context.clock().read();
    WriterHistory history = histories.get(log.writer());
    if (history == null) {
      boolean foreign = log.isForeignTo(place.job(), databaseId());
      if (foreign && log.isMarker()) {
        return;
      }
      history =
          new WriterHistory(
              link.database(), log, foreign, LogFiles.of(storage, log), options.retention());
      histories.put(log.writer(), history);
    }
    history.expect(log.isMarker() ? log.sequence() : log.sequence() - 1, log.rowsBefore());
    try {
      for (WriterHistory each : histories.values()) {
        if (!verified.contains(each.writer()) || each.progress().committed() < each.expected()) {
          verify(each, now, retry);
          verified.add(each.writer());
        }
      }
      if (history.progress().committed() < log.sequence() && !log.isMarker()) {
        commitNext(history, log, now, retry);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the transaction logs in " + log.directory(), e);
    }
    history.expect(log.sequence(), log.rowsBefore() + log.rows());

    histories.values().forEach(each -> each.kept().deleteExpired(context.clock().last()));
  }

  private String databaseId() {
    if (databaseId == null) {
      databaseId = link.database().id();
    }
    return databaseId;
  }

  private void commitNext(WriterHistory history, LogManifest log, ServerClock now, Retry retry)
      throws IOException {
    if (!inProgress.containsKey(log.keyOf(0))) {
      boolean isOpen = link.transactions().isOpen(log.keyOf(0));
      if (!isOpen && (hasReceipt(history, log) || isPassedOver(history, log))) {
        record(history, log, history.progress().positions());
        return;
      }
      history.kept().add(log, history.progress().positions());
      // Claiming detects any other committer, unless a server restart lost that one's ledger
      // entry.
      boolean unbroken =
          isOpen
              || (place.isBeside(log.writer())
                  && log.origin().serverStartedMicros() == now.startedMicros()
                  && context.clock().restarts() == 0);
      inProgress.put(log.keyOf(0), new LogCommit(context, history, log, !unbroken));
    }
    record(history, log, store(history, log, history.progress().positions(), retry));
  }

  /** Version 1 recorded its commits in files. */
  private static boolean hasReceipt(WriterHistory history, LogManifest log) throws IOException {
    LogFiles files = history.files();
    return log.database().isEmpty()
        && files != null
        && LogFiles.last(files.list(), LogFiles.Kind.RECEIPT) >= log.sequence();
  }

  private boolean isPassedOver(WriterHistory history, LogManifest log) throws IOException {
    LogFiles files = history.files();
    if (files == null || history.kept().hasFrames(log)) {
      return false;
    }
    String cause =
        log.isForeignTo(place.job(), databaseId()) && !log.database().isEmpty()
            ? "It was written for another database, whose job may have committed and deleted it."
            : "Every worker must see the same directory.";
    stopUnlessIgnored(
        "The transaction log %s is missing, and this database does not have its %d rows. %s"
            .formatted(files.pathOf(LogFiles.Kind.LOG, log.sequence()), log.rows(), cause),
        "Put the file back");
    return true;
  }

  private void verify(WriterHistory history, ServerClock now, Retry retry) throws IOException {
    history.refresh(now);
    LostLogs.Finding lost = new LostLogs(link.database(), history).find().orElse(null);
    if (lost == null) {
      return;
    }
    if (lost.unrecoverable() != null) {
      stopUnlessIgnored(
          ("The server has lost %s. That can follow a power failure, or a failover to a replica that"
                  + " was behind. Those logs are no longer kept (%s).")
              .formatted(lost.unrecoverable(), context.spec().nameOf(Setting.LOG_RETENTION)),
          "Bring back a newer copy of the database, restore the job from before those rows");
    }
    history.kept().stopRetention();
    List<WalPosition> positions = lost.positions();
    for (LogManifest log : lost.logs()) {
      LOG.warn("The server may have lost {}, which it had acknowledged. It is sent again.", log);
      context.listener().onLossFound();
      history.kept().add(log, positions);
      positions = store(history, log, positions, retry);
      if (log.sequence() >= history.progress().committed()) {
        record(history, log, positions);
      }
    }
    if (lost.logs().isEmpty()) {
      history.record(
          Math.max(history.expected(), history.progress().committed()),
          Math.max(history.expectedRows(), history.progress().rows()),
          positions,
          now);
    }
  }

  private void stopUnlessIgnored(String problem, String wayOut) {
    if (!options.ignoreMissing()) {
      throw new QwpException(
          "%s %s, or go on without those rows with %s."
              .formatted(problem, wayOut, context.spec().nameOf(Setting.IGNORE_MISSING_LOGS)));
    }
    LOG.warn("{} The job goes on without them.", problem);
  }

  /** Stores the log, and returns the tables' WAL positions afterwards. */
  private List<WalPosition> store(
      WriterHistory history, LogManifest log, List<WalPosition> before, Retry retry) {
    inProgress
        .computeIfAbsent(log.keyOf(0), key -> new LogCommit(context, history, log, true))
        .attempt(retry);
    List<WalPosition> after = link.database().positions(log.tableNames());
    // Throws if the server has restarted, since the positions would then not cover these rows.
    context.clock().read();
    return WalPosition.merge(before, after);
  }

  private void record(WriterHistory history, LogManifest log, List<WalPosition> positions) {

    history.record(
        log.sequence(), log.rowsBefore() + log.rows(), positions, context.clock().last());
  }

  private void checkNoDoubles() {
    List<String> doubled =
        inProgress.values().stream().flatMap(commit -> commit.doubled().stream()).toList();
    if (!doubled.isEmpty()) {
      throw new QwpException(
          ("Rows are stored twice: %s. A commit took effect after the server's idle timeout, as"
                  + " when a proxy keeps connections alive by itself. Remove the second copies,"
                  + " which have the same %s. The job can be restored as it is.")
              .formatted(String.join("; ", doubled), TableSchema.ROW_ID));
    }
  }
}
