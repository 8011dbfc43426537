package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.client.table.write.internal.ledger.Claim;
import io.qwp.client.table.write.internal.ledger.Database;
import io.qwp.client.table.write.internal.ledger.LedgerEntry;
import io.qwp.client.table.write.internal.ledger.Progress;
import io.qwp.client.table.write.internal.ledger.WriterId;
import io.qwp.client.table.write.internal.link.RemoteServer;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.List;
import java.util.function.Function;

/**
 * Allows only one attempt of a subtask to commit in a job without checkpoints. Such a job reads its
 * input again after a restart, and rows with generated ids would be stored twice.
 *
 * <p>Each attempt registers in the ledger before its first commit, and then looks for other
 * attempts. So of two attempts, even concurrent ones, at least one sees the other.
 */
public final class UncheckpointedRun {
  private final WriteSpec<?> spec;
  private final TaskPlace place;
  private final WriterId run;
  private final LedgerEntry attempt;

  /** The job's start time must be the same for all of its attempts. */
  public UncheckpointedRun(WriteSpec<?> spec, TaskPlace place, long jobMillis) {
    this.spec = spec;
    this.place = place;
    run = WriterId.unplaced(place.job() + "_" + place.operator(), jobMillis);
    attempt = new LedgerEntry(place.newWriter().name(), Claim.NONE, Progress.NONE);
  }

  /** Whether no earlier attempt has registered, and so none can have committed rows. */
  public boolean isFirst() {
    return hasNoRival(database -> database.read(run));
  }

  /** Registers this attempt, and returns whether it is the first. */
  public boolean enterAsFirst() {
    return hasNoRival(database -> database.writeThenRead(run, attempt));
  }

  private boolean hasNoRival(Function<Database, List<LedgerEntry>> entries) {
    try (ServerLink link = new ServerLink(spec, new RemoteServer(spec), 0)) {
      return link
          .retrying("read the ledger of commits", () -> entries.apply(link.database()))
          .stream()
          .filter(entry -> !entry.equals(attempt))
          .map(entry -> WriterId.parse(entry.committer()))
          .noneMatch(
              other ->
                  other.subtask() == place.subtask() || other.parallelism() != place.parallelism());
    }
  }
}
