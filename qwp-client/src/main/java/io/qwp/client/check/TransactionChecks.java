package io.qwp.client.check;

import static io.qwp.client.check.Check.detail;
import static io.qwp.client.check.Check.guarantee;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.qwp.client.check.Check.Finding;
import io.qwp.client.config.DurableAck;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.internal.concurrent.Deadline;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Checks when the server commits rows and when it discards them. */
final class TransactionChecks {
  /**
   * The most rows that the check of the row cap sends. This is far more than any transaction of the
   * connectors has.
   */
  private static final int MOST_ROWS = 4_000_000;

  private static final int ROWS_PER_FRAME = 100_000;

  static final List<Check> ALL =
      List.of(
          guarantee("Deferred rows stay invisible until their commit", TransactionChecks::deferral),
          guarantee(
              "Uncommitted rows die with a closed connection",
              s -> diesWith(s, IngressConnection::close)),
          guarantee(
              "Uncommitted rows die with a reset connection",
              s -> diesWith(s, IngressConnection::abort)),
          guarantee(
              "The row cap is known, and nothing commits below it", TransactionChecks::rowCap),
          guarantee("A rollback, if granted, discards the open rows", TransactionChecks::rollback),
          guarantee(
              "A local durable acknowledgement, if granted, comes",
              s -> durable(s, DurableAck.LOCAL)),
          detail(
              "A replicated acknowledgement, if granted, comes",
              s -> durable(s, DurableAck.REPLICATED)),
          guarantee(
              "A ping restarts the idle timer, and silence ends a connection",
              TransactionChecks::idle));

  private TransactionChecks() {}

  private static Finding deferral(Scratch scratch) {
    String table = scratch.table("v LONG");
    try (IngressConnection connection = scratch.connect()) {
      Scratch.hold(connection, Scratch.rows(table, 3, 1));
      connection.roundTrip(Scratch.PATIENCE);
      Object before = scratch.count(table);
      Scratch.commit(connection);
      return Finding.expecting(
          "0, then 3 rows", before + ", then " + scratch.count(table) + " rows");
    }
  }

  private static Finding diesWith(Scratch scratch, Consumer<IngressConnection> end) {
    String table = scratch.table("v LONG");
    try (IngressConnection connection = scratch.connect()) {
      Scratch.hold(connection, Scratch.rows(table, 3, 1));
      connection.roundTrip(Scratch.PATIENCE);
      end.accept(connection);
    }
    // There is no signal for when the server has noticed the disconnect. The next connection
    // may be given the same WAL writer.
    pause(Duration.ofMillis(200));
    scratch.write(Scratch.rows(table, 1, 2));
    return Finding.expecting(1L, scratch.count(table));
  }

  private static Finding rowCap(Scratch scratch) {
    String table = scratch.table("v LONG");
    try (IngressConnection connection = scratch.connect()) {
      if (!connection.knowsRowCap()) {
        scratch.parameters().rowCap().ifPresent(connection::learnRowCap);
      }
      if (!connection.knowsRowCap()) {
        return Finding.broken(
            "SHOW PARAMETERS does not list qwp.max.uncommitted.rows; set max_uncommitted_rows");
      }
      long cap = connection.maxUncommittedRows();
      for (long left = Math.min(cap - 1, MOST_ROWS); left > 0; left -= ROWS_PER_FRAME) {
        Scratch.hold(connection, Scratch.rows(table, (int) Math.min(left, ROWS_PER_FRAME), 1));
      }
      connection.roundTrip(Scratch.PATIENCE);
      Object committed = scratch.count(table);
      return Long.valueOf(0).equals(committed)
          ? Finding.holds(cap + " rows")
          : Finding.broken(committed + " rows were committed below a cap of " + cap);
    }
  }

  private static Finding rollback(Scratch scratch) {
    try (IngressConnection connection = scratch.connect()) {
      if (!connection.supportsRollback()) {
        return Finding.skipped("not granted; a transaction is discarded by closing its connection");
      }
      String table = scratch.table("v LONG");
      Scratch.hold(connection, Scratch.rows(table, 3, 1));
      connection.awaitAcknowledged(connection.rollback(), Scratch.PATIENCE);
      Scratch.hold(connection, Scratch.rows(table, 1, 2));
      Scratch.commit(connection);
      return Finding.expecting(1L, scratch.count(table));
    }
  }

  private static Finding durable(Scratch scratch, DurableAck tier) {
    QwpConfig asking =
        scratch.config().with(Keys.HEADER_FREE_HANDSHAKE, false).with(Keys.DURABLE_ACK, tier);
    try (IngressConnection connection = scratch.connect(asking)) {
      Scratch.hold(connection, Scratch.rows(scratch.table("v LONG"), 1, 1));
      long start = System.nanoTime();
      connection.awaitAcknowledged(
          connection.commit(), Collections.max(List.of(Scratch.PATIENCE, scratch.longestWait())));
      return Finding.holds("after " + NANOSECONDS.toMillis(System.nanoTime() - start) + " ms");
    } catch (ConnectFailedException e) {
      if (e.attempts().stream()
          .noneMatch(a -> a.reason() == ConnectFailedException.Reason.DURABLE_ACK_UNAVAILABLE)) {
        throw e;
      }
      return Finding.skipped("not granted");
    }
  }

  /** Keeps one connection alive with pings beyond the idle timeout, while another stays silent. */
  private static Finding idle(Scratch scratch) {
    Duration timeout = scratch.parameters().idleTimeout().orElse(Duration.ZERO);
    if (timeout.isZero()) {
      return Finding.skipped("no timeout is known, so only a restart settles a commit in doubt");
    }
    // The sink waits for the same margin before it treats a connection as closed.
    Duration wait =
        timeout.plus(Collections.max(List.of(Duration.ofSeconds(2), timeout.dividedBy(10))));
    if (wait.compareTo(scratch.longestWait()) > 0) {
      return Finding.skipped("takes " + wait.toSeconds() + " s; add --slow to try it");
    }
    String table = scratch.table("v LONG");
    try (IngressConnection pinged = scratch.connect();
        IngressConnection silent = scratch.connect()) {
      Scratch.hold(pinged, Scratch.rows(table, 1, 1));
      Scratch.hold(silent, Scratch.rows(table, 2, 1));
      for (Deadline end = Deadline.afterMillis(wait.toMillis()); !end.isExpired(); ) {
        pause(Duration.ofNanos(Math.min(timeout.toNanos() / 10, end.remainingNanos())));
        pinged.roundTrip(Scratch.PATIENCE);
      }
      Scratch.commit(pinged);
      return silent.isOpen()
          ? Finding.broken("a silent connection is still open after " + wait.toSeconds() + " s")
          : Finding.expecting(1L, scratch.count(table));
    }
  }

  private static void pause(Duration time) {
    try {
      NANOSECONDS.sleep(time.toNanos());
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("waiting for the server", e);
    }
  }
}
