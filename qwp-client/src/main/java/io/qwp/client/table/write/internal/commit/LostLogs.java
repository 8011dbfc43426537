package io.qwp.client.table.write.internal.commit;

import io.qwp.client.table.write.internal.ledger.Database;
import io.qwp.client.table.write.internal.ledger.Progress;
import io.qwp.client.table.write.internal.ledger.WalPosition;
import io.qwp.client.table.write.internal.log.KeptLog;
import io.qwp.client.table.write.internal.log.LogManifest;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out which of a writer's acknowledged logs the database no longer has. */
final class LostLogs {
  /**
   * The logs to send again, in order, and the tables' WAL positions before them.
   *
   * @param unrecoverable describes lost rows whose logs are no longer kept, if there are any
   */
  record Finding(
      List<LogManifest> logs, List<WalPosition> positions, @Nullable String unrecoverable) {}

  private final Database database;
  private final WriterHistory history;

  LostLogs(Database database, WriterHistory history) {
    this.database = database;
    this.history = history;
  }

  /** Empty if nothing is lost. */
  Optional<Finding> find() throws IOException {
    Progress recorded = history.progress();
    long last = Math.max(recorded.committed(), history.expected());
    List<WalPosition> positions = recorded.positions();
    boolean tablesIntact = lost(positions).isEmpty();
    if (last < history.firstSequence() || (tablesIntact && recorded.committed() == last)) {
      return Optional.empty();
    }
    // Walk back through the logs that the ledger lacks, and further until the tables have all
    // earlier logs.
    Deque<LogManifest> logs = new ArrayDeque<>();
    for (long sequence = last; sequence >= history.firstSequence(); sequence--) {
      boolean inLedger = sequence <= recorded.committed();
      if (inLedger && lost(positions).isEmpty()) {
        break;
      }
      Optional<KeptLog> kept = history.kept().find(sequence);
      if (kept.isEmpty()) {
        List<WalPosition> lost = lost(positions);
        return Optional.of(
            new Finding(
                List.copyOf(logs),
                positions.stream().filter(position -> !lost.contains(position)).toList(),
                inLedger ? describeLostTables(lost, sequence) : describeLostLogs(sequence, logs)));
      }
      logs.addFirst(kept.get().log());
      positions = inLedger ? kept.get().positionsBefore() : positions;
    }
    return Optional.of(new Finding(List.copyOf(logs), positions, null));
  }

  private List<WalPosition> lost(List<WalPosition> positions) {
    return positions.stream()
        .filter(position -> survivors(position) < position.transaction())
        .toList();
  }

  private long survivors(WalPosition position) {
    return database.survivingTransactions(position).orElse(Long.MAX_VALUE);
  }

  private String describeLostLogs(long lastMissing, Deque<LogManifest> kept) {
    Progress recorded = history.progress();
    long rowsUpToLast = kept.isEmpty() ? history.expectedRows() : kept.element().rowsBefore();
    return "%d rows in logs %d to %d of writer %s, which it acknowledged after %s"
        .formatted(
            rowsUpToLast - recorded.rows(),
            recorded.committed() + 1,
            lastMissing,
            history.writer(),
            recorded.committed() == 0
                ? Instant.ofEpochMilli(history.writer().startedMillis())
                : instant(recorded.micros()));
  }

  /**
   * Ignores a table with no surviving transaction: converting a table to WAL restarts its log, and
   * is no loss.
   */
  private @Nullable String describeLostTables(List<WalPosition> lost, long lastMissing) {
    return lost.stream()
        .filter(position -> survivors(position) > 0)
        .map(
            position ->
                "rows of table '%s' in logs up to %d of writer %s, which it acknowledged before %s"
                    .formatted(
                        position.table(),
                        lastMissing,
                        history.writer(),
                        instant(position.micros())))
        .reduce((left, right) -> left + ", and " + right)
        .orElse(null);
  }

  private static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
