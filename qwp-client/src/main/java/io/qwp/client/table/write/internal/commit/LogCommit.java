package io.qwp.client.table.write.internal.commit;

import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.write.internal.ledger.Claim;
import io.qwp.client.table.write.internal.ledger.ClaimExpiry;
import io.qwp.client.table.write.internal.ledger.LedgerEntry;
import io.qwp.client.table.write.internal.ledger.ServerClock;
import io.qwp.client.table.write.internal.link.Retry;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.link.TryAgainException;
import io.qwp.client.table.write.internal.log.LogManifest;
import io.qwp.client.table.write.internal.log.LogReader;
import io.qwp.client.table.write.internal.log.TransactionKey;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores each row of one log exactly once, even if other committers have the same log: a task that
 * outlived a failover, or another job from the same savepoint.
 *
 * <p>Before each commit frame it writes a claim to the ledger, and then reads the ledger. Of two
 * committers that do this, at least one sees the other and backs off. If anyone may have sent a
 * commit frame earlier, it waits until that frame has stored its rows or has expired, and then
 * sends only the missing rows.
 *
 * <p>A retry continues with the transaction that failed.
 */
final class LogCommit {
  private static final Logger LOG = LoggerFactory.getLogger(LogCommit.class);
  private static final long FIRST_POLL_MILLIS = 20;
  private static final long LONGEST_POLL_MILLIS = 1000;
  private static final int POLLS_BEFORE_WARNING = 7;

  private final CommitContext context;
  private final ServerLink link;
  private final WriterHistory history;
  private final LogManifest log;
  private final Map<Claim, ClaimExpiry> expiries = new HashMap<>();
  private final Set<String> doubled = new LinkedHashSet<>();

  /** The other committers' entries for this log, as they were before the last lookup. */
  private Set<LedgerEntry> knownRivals = Set.of();

  private int transaction;
  private @Nullable LogReplay replay;
  private int restarts;

  /**
   * Whether this committer has sent a commit frame for the current transaction without an answer.
   */
  private boolean inDoubt;

  /** Whether another committer may have worked on any of the log's transactions. */
  private boolean contested;

  LogCommit(CommitContext context, WriterHistory history, LogManifest log, boolean contested) {
    this.context = context;
    this.link = context.link();
    this.history = history;
    this.log = log;
    this.contested = contested;
    restarts = context.clock().restarts();
  }

  /** Describes the rows that a lookup found twice. This is empty unless an assumption is broken. */
  Set<String> doubled() {
    return doubled;
  }

  /** Returns once every row is stored. After a retryable failure, call it again. */
  void attempt(Retry retry) {
    if (restarts != context.clock().restarts()) {
      restarts = context.clock().restarts();
      transaction = 0;
      replay = null;
      contested = true;
    }
    for (; transaction < log.transactions().size(); transaction++) {
      List<TableSchema> tables = link.checkTables(log, context.listener());
      TransactionKey key = log.keyOf(transaction);
      if (!contested && !inDoubt && link.transactions().isOpen(key)) {
        link.transactions().commit(key, this::commit);
      } else {
        link.transactions().rollback(key);
        replay(tables, retry);
      }
      replay = null;
      inDoubt = false;
      retry.progressed();
    }
    link.awaitDurable();
  }

  private void replay(List<TableSchema> tables, Retry retry) {
    if (replay == null) {
      context.listener().onReplay();
      replay =
          new LogReplay(context.spec(), link, context.badRows(), log, transaction, history.files());
    }
    if (!contested && !inDoubt) {
      replay.attempt(new BitSet(), this::commit);
      return;
    }

    StoredRows rows;
    try (LogReader reader = new LogReader(log, transaction, history.files())) {
      rows = new StoredRows(reader, tables);
    }
    StoredRows.Result found = lookUpOnceSettled(rows, replay.badPositions(), retry);
    if (found == null) {
      return;
    }
    replay.attempt(found.stored(), this::commit);
    boolean outwaitedClaim = !expiries.isEmpty() && !found.missing().isEmpty();
    doubled.addAll((outwaitedClaim ? rows.lookUp(link.database()) : found).doubled());
  }

  /**
   * Whether a committer has gone on to a later transaction. Repeating this one would then put older
   * upsert values over newer ones.
   */
  private boolean isPassed(List<LedgerEntry> entries, ServerClock now) {
    return entries.stream()
        .map(LedgerEntry::claim)
        .anyMatch(
            c ->
                c.log() == log.sequence()
                    && c.transaction() > transaction
                    && !now.restartedSince(c.at()));
  }

  /**
   * Polls the tables until all rows are there, or every open claim has expired. Returns null if the
   * ledger shows that the transaction is committed.
   */
  private StoredRows.@Nullable Result lookUpOnceSettled(StoredRows rows, BitSet bad, Retry retry) {
    try {
      Backoff poll = new Backoff(FIRST_POLL_MILLIS, LONGEST_POLL_MILLIS, 0, 0);
      for (int polls = 1; ; polls++) {
        List<LedgerEntry> entries = history.ledger().read();
        if (history.isOvertaken(entries, log)) {
          throw new TryAgainException("another committer has finished " + log);
        }
        knownRivals = rivalsAmong(history.ledger().others(entries));
        // Check the claims before the rows. Otherwise a commit could land after the lookup, and
        // its claim expire before the check.
        ServerClock now = context.clock().read();
        if (isPassed(entries, now)) {
          return null;
        }
        List<ClaimExpiry> live = liveClaims(entries, now);
        StoredRows.Result found = rows.lookUp(link.database());
        found.missing().andNot(bad);
        if (live.isEmpty() || found.missing().isEmpty()) {
          return found;
        }
        reportWait(live.get(0).remaining(now), polls, retry);
        link.sleep(poll.nextDelayMillis());
      }
    } finally {
      context.listener().onWaitingInDoubt(Duration.ZERO);
    }
  }

  private List<ClaimExpiry> liveClaims(List<LedgerEntry> entries, ServerClock now) {
    return entries.stream()
        .map(LedgerEntry::claim)
        .filter(c -> c.open() && c.log() == log.sequence() && c.transaction() == transaction)
        .map(
            claim ->
                expiries.computeIfAbsent(
                    claim, c -> new ClaimExpiry(c, link.database().idleTimeout().orElse(null))))
        .filter(expiry -> !expiry.hasExpired(now))
        .toList();
  }

  private void reportWait(Optional<Duration> remaining, int polls, Retry retry) {
    if (remaining.isEmpty()) {
      throw new TryAgainException(
          "an earlier commit of these rows may still be on its way, and the server reports no"
              + " idle timeout that would end it. Restart the server, or set"
              + " http.net.connection.timeout and let this user run SHOW PARAMETERS");
    }
    // The claim's expiry bounds this wait, so it does not count towards the commit timeout.
    retry.progressed();
    context.listener().onWaitingInDoubt(remaining.get());
    // Logged once, after a short wait that a commit in progress would not outlast.
    if (polls == POLLS_BEFORE_WARNING) {
      LOG.warn(
          "An earlier commit of {} may still be on its way. Waiting up to {} s, until its rows show"
              + " or the server has closed its connection. Restarting the server also ends the wait.",
          log,
          remaining.get().toSeconds());
    }
  }

  private void commit(IngressConnection connection) {
    // Stop the pings, so that the server closes this connection if the commit frame is delayed
    // past its idle timeout.
    connection.holdPings();
    connection.roundTrip(link.replyTimeout());
    inDoubt = true;
    // If a cancellation came between the claim and the commit, the next attempt would have to
    // wait for the claim to expire.
    link.runUninterrupted("commit " + log, () -> claimAndCommit(connection));
  }

  private void claimAndCommit(IngressConnection connection) {
    Claim claim = new Claim(log.sequence(), transaction, context.clock().read(), true);
    Set<LedgerEntry> rivals = rivalsAmong(history.ledger().claim(claim, history.progress()));
    if (!knownRivals.containsAll(rivals)) {
      contested = true;
      throw withdraw(new TryAgainException("another committer has claimed " + log));
    }
    QwpException failure = connection.failure();
    if (failure != null) {
      throw withdraw(failure);
    }
    try {
      link.connections().commit(connection);
    } catch (FrameRejectedException e) {
      throw withdraw(e);
    }
  }

  private QwpException withdraw(QwpException reason) {
    history.ledger().record(history.progress());
    return reason;
  }

  private Set<LedgerEntry> rivalsAmong(List<LedgerEntry> others) {
    return others.stream()
        .filter(
            entry ->
                entry.claim().log() == log.sequence()
                    || entry.progress().committed() >= log.sequence())
        .collect(Collectors.toSet());
  }
}
