package io.qwp.client.table.staging.internal;

import io.qwp.client.egress.QueryException;
import io.qwp.client.error.QwpException;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.staging.internal.MoveLedger.Attempt;
import io.qwp.client.table.staging.internal.MoveLedger.State;
import io.qwp.client.table.staging.internal.MoveLedger.Witness;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves one staging table into its target once, however many processes try to.
 *
 * <p>An attempt records that it begins, then reads the ledger, and goes on only if it is alone. Of
 * two that begin together, at least one sees the other. An attempt that has begun and not ended is
 * settled by whoever finds it: drop its {@link Ticket}, then look for its witness in the target.
 *
 * <p>The server releases a ticket just before it commits, so a missing witness is believed only
 * after a grace period. Should a commit take even longer, the double is found and reported.
 */
final class Move {
  private static final Logger LOG = LoggerFactory.getLogger(Move.class);
  private static final int MAX_FAILED_INSERTS = 4;

  /**
   * What to move.
   *
   * @param idBlocks null for all rows
   * @param content is equal for any two attempts that bring the same rows
   * @param overwrite whether the rows replace those of the target
   */
  record Request(
      StagingArea area,
      String target,
      @Nullable List<Long> idBlocks,
      String content,
      boolean overwrite) {

    String staging() {
      return area.tableFor(target);
    }
  }

  private final Database database;
  private final MoveLedger ledger;
  private final Request request;
  private final Duration grace;
  private int failedInserts;
  private boolean truncateRejected;

  Move(Database database, Request request, Duration grace) {
    this.database = database;
    this.ledger = new MoveLedger(database);
    this.request = request;
    this.grace = grace;
  }

  /** Whether some attempt has moved the rows. Throws if it moved other rows than these. */
  boolean isDone() {
    return isDone(ledger.read(request.staging()));
  }

  /** Returns once the rows are in the target. It may be called again after any failure. */
  void run() {
    Backoff contention = new Backoff(20, 2000, 0, 0);
    List<Attempt> attempts = ledger.read(request.staging());
    for (; !isDone(attempts); attempts = ledger.read(request.staging())) {
      List<Attempt> open = attempts.stream().filter(a -> a.state() == State.BEGUN).toList();
      open.forEach(this::settle);
      if (open.isEmpty() && !attempt()) {
        contention.pause();
      }
    }
    checkForDoubles(attempts);
  }

  /** Whether the server rejected this overwrite's TRUNCATE, so that the old rows are intact. */
  boolean isRefusedBeforeTruncating() {
    return truncateRejected;
  }

  private boolean isDone(List<Attempt> attempts) {
    Attempt done = attempts.stream().filter(a -> a.state() == State.DONE).findAny().orElse(null);
    if (done != null && !done.content().equals(request.content())) {
      throw new QwpException(
          ("This job has already stored its rows in table '%s', and now brings different ones, which"
                  + " are not stored. Either its input changed while the runner computed it again,"
                  + " or a job that was built once is being run twice: build it anew for each run.")
              .formatted(request.target()));
    }
    return done != null;
  }

  /** False if it gave way to another attempt, or the server did not confirm the move. */
  private boolean attempt() {
    MoveStatement statement = MoveStatement.prepare(database, request.staging(), request.target());
    Ticket ticket = new Ticket(request.area().newScratchTable(), request.idBlocks());
    ticket.create(database);
    Witness witness = null;
    if (request.overwrite()) {
      // An overwrite is simply repeated, and its witness could be among the rows that it replaces.
      // The ticket is empty, so this moves nothing: it only shows that the server will take the
      // rows.
      database.execute(statement.insert(ticket));
    } else {
      ticket.fill(database);
      witness = statement.findWitness(database, ticket);
    }
    Attempt own = new Attempt(ticket.name(), State.BEGUN, request.content(), witness);
    record(own, State.BEGUN);
    if (ledger.read(request.staging()).stream()
        .anyMatch(other -> other.state() != State.ABANDONED && !other.equals(own))) {
      record(own, State.ABANDONED);
      return false;
    }
    try {
      insert(statement, ticket);
    } catch (QueryException e) {
      onFailedInsert(own, e);
      return false;
    }
    record(own, State.DONE);
    return true;
  }

  private void insert(MoveStatement statement, Ticket ticket) {
    if (request.overwrite()) {
      truncateTarget(ticket);
      ticket.fill(database);
    }
    // The limit only finds a dead connection, so a move that outlasts it gets longer next time.
    database.execute(
        statement.insert(ticket),
        database.timeout().multipliedBy(1L << Math.min(failedInserts, MAX_FAILED_INSERTS)));
  }

  private void truncateTarget(Ticket ticket) {
    boolean before = database.isHalfway();
    database.setHalfway(true);
    try {
      database.execute(
          "TRUNCATE TABLE " + Sql.identifiers(List.of(ticket.name(), request.target())));
    } catch (QueryException e) {
      truncateRejected = !before && e.reason() == QueryException.Reason.REJECTED;
      database.setHalfway(!truncateRejected);
      throw e;
    }
  }

  private void onFailedInsert(Attempt own, QueryException failure) {
    if (failure.reason() == QueryException.Reason.REJECTED) {
      // The statement has ended, so no commit can follow.
      record(own, isWitnessed(own) ? State.DONE : State.ABANDONED);
      if (!database.exists(own.ticket())) {
        return;
      }
    }
    boolean mayGiveUp = !database.isHalfway() || failure.reason() == QueryException.Reason.REJECTED;
    if (++failedInserts >= MAX_FAILED_INSERTS && mayGiveUp) {
      throw new QwpException(
          "Could not move the rows of '%s' into table '%s': %s"
              .formatted(request.staging(), request.target(), failure.getMessage()),
          failure);
    }
    LOG.warn(
        "The move into table '{}' was not confirmed: {}", request.target(), failure.toString());
  }

  private void settle(Attempt attempt) {
    LOG.info("Waiting for the outcome of an earlier move into table '{}'.", request.target());
    Backoff running = new Backoff(10, 1000, 0, 0);
    while (!database.tryDrop(attempt.ticket())) {
      running.pause();
    }
    boolean repeatIsHarmless =
        !request.overwrite() && !database.tables().require(request.target()).dedupKeys().isEmpty();
    Backoff committing = new Backoff(10, 1000, 0, repeatIsHarmless ? 1 : grace.toMillis());
    for (boolean waits = true; ledger.read(request.staging()).contains(attempt); ) {
      if (isWitnessed(attempt)) {
        record(attempt, State.DONE);
      } else if (!waits) {
        record(attempt, State.ABANDONED);
      } else {
        waits = committing.pause();
      }
    }
  }

  private void checkForDoubles(List<Attempt> attempts) {
    long copies =
        attempts.size() == 1
            ? 1
            : attempts.stream()
                .map(Attempt::witness)
                .filter(Objects::nonNull)
                .distinct()
                .mapToLong(this::copiesOf)
                .sum();
    if (copies > 1) {
      throw new QwpException(
          ("Table '%s' holds this job's rows twice, because the server took more than %d s to commit"
                  + " an earlier attempt. The rows are also in table '%s'.")
              .formatted(request.target(), grace.toSeconds(), request.staging()));
    }
  }

  private boolean isWitnessed(Attempt attempt) {
    return attempt.witness() != null && copiesOf(attempt.witness()) > 0;
  }

  private long copiesOf(Witness witness) {
    return MoveStatement.copiesOf(witness, database, request.target());
  }

  private void record(Attempt attempt, State state) {
    ledger.record(request.staging(), attempt, state);
  }
}
