package io.qwp.client.table.write.internal;

import static io.qwp.client.table.write.internal.Stored.assertExact;
import static io.qwp.client.table.write.internal.Stored.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.TableMismatchException;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.transport.Threads;
import io.qwp.server.settings.Profile;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** The protocol on a server that goes away, changes, or has less to give. */
class ServerFaultsITCase {
  private final String table = QwpServer.uniqueTable("faults");
  private final MemoryStorage storage = new MemoryStorage();

  @Test
  void aCommitWaitsForARestartAndCutsItsLogToSmallerCaps() throws Exception {
    try (QwpServer server = QwpServer.start();
        Subtask task = new Subtask(Event.spec(server.url(), table), storage)) {
      PreparedLog log = task.prepare(0, 60_000);
      server.stop();
      Future<?> commit = task.commitInBackground(log);
      server.restart(settings -> settings.maxUncommittedRows(5000).maxFrameBytes(16 << 10));
      commit.get(1, TimeUnit.MINUTES);
      assertExact(server, table, 60_000);

      PreparedLog next = task.prepare(60_000, 80_000);
      assertThat(server.count(table)).as("nothing is committed at the new cap").isEqualTo(60_000);
      task.commit(next);
      assertExact(server, table, 80_000);
      assertThat(task.replays).isEqualTo(1);
    }
  }

  @Test
  void aLogOutlivesItsTaskAndTheServerThatHeldItsTransaction() throws IOException {
    try (QwpServer server = QwpServer.start()) {
      PreparedLog log;
      try (Subtask killed = new Subtask(Event.spec(server.url(), table), storage)) {
        log = killed.prepare(0, 1000);
      }
      server.restart();
      assertThat(server.count(table)).isZero();

      try (Subtask restored = new Subtask(Event.spec(server.url(), table), storage)) {
        restored.commit(log);
      }

      assertExact(server, table, 1000);
    }
  }

  @Test
  void aTransactionCutForALargerCapStaysOffASmallerServer() throws Exception {
    try (QwpServer server = QwpServer.start();
        Subtask task = new Subtask(Event.spec(server.url(), table), storage, Subtask.FILES, 1)) {
      task.commit(task.prepare(0, 10));
      server.restart(settings -> settings.maxUncommittedRows(100));
      task.write(10, 1000);
      await().until(() -> server.stats().ingressConnections() == 1);
      PreparedLog log = task.prepare();
      assertThat(server.count(table)).isEqualTo(10);
      task.commit(log);
      assertExact(server, table, 1000);
    }
  }

  @Test
  void rowsPastTheOpenTransactionsWaitInTheLogAndAnAbortClosesWhereThereIsNoRollback()
      throws IOException {
    try (QwpServer server = QwpServer.start(s -> s.maxUncommittedRows(101).rollback(false));
        Subtask task = new Subtask(Event.spec(server.url(), table), storage, Subtask.FILES, 3)) {
      PreparedLog first = task.prepare(0, 1000);
      assertThat(server.count(table)).isZero();
      task.commit(first);
      assertExact(server, table, 1000);
      assertThat(task.replays).isEqualTo(7);
      assertThat(server.stats().commits(table)).isEqualTo(10);

      PreparedLog aborted = task.prepare(1000, 1050);
      assertThat(server.stats().uncommittedRows(table)).isEqualTo(50);
      task.committer.rollBack(aborted);
      await().until(() -> server.stats().uncommittedRows(table) == 0);
      PreparedLog next = task.prepare(1050, 1100);
      assertThat(server.count(table)).isEqualTo(1000);
      task.commit(aborted, next);
      assertExact(server, table, 1100);
      assertThat(server.stats().rollbackFrames()).isZero();
    }
  }

  @Test
  void aReplayAtTheConnectionLimitClosesItsOwnTransactions() throws IOException {
    try (QwpServer server = QwpServer.start(s -> s.maxUncommittedRows(101).connectionLimit(3))) {
      WriteSpec.Builder<Event> spec = Event.spec(server.url() + "connect_timeout=1000;", table);
      try (Subtask task = new Subtask(spec, storage)) {
        PreparedLog aborted = task.prepare(0, 50);
        task.committer.rollBack(aborted);
        PreparedLog next = task.prepare(50, 750);
        task.commit(aborted, next);
        assertThat(task.replays).isGreaterThan(1);
      }
      assertExact(server, table, 750);
    }
  }

  @Test
  void pingsKeepATransactionOpenAndAnIdleTimeoutOnlyCostsAReplay() throws IOException {
    try (QwpServer server = QwpServer.start(s -> s.idleTimeout(Duration.ofSeconds(3)));
        Subtask pinging =
            new Subtask(
                Event.spec(server.url() + "keepalive_interval_millis=100;", table), storage);
        Subtask silent =
            new Subtask(
                Event.spec(server.url() + "keepalive_interval_millis=0;", table), storage)) {
      PreparedLog kept = pinging.prepare(0, 10);
      PreparedLog lost = silent.prepare(10, 30);
      await().until(() -> server.stats().uncommittedRows(table) <= 10);
      pinging.commit(kept);
      silent.commit(lost);
      assertThat(pinging.replays).isZero();
      assertThat(silent.replays).isEqualTo(1);
      assertExact(server, table, 30);
    }
  }

  @Test
  void aCommitWaitsForTheDurableAcknowledgementWhereItIsGranted() throws Exception {
    try (QwpServer server = QwpServer.start(s -> s.durableAcks(true));
        FaultProxy proxy = FaultProxy.to(server);
        Subtask task = new Subtask(Event.spec(proxy.url(), table), storage)) {
      PreparedLog log = task.prepare(0, 10);
      // The server sends a durable acknowledgement only in answer to a ping after the commit.
      AtomicBoolean committed = new AtomicBoolean();
      CompletableFuture<Void> polled =
          proxy.cutBefore(
              frame ->
                  frame.isPing() ? committed.get() : frame.isCommit() && committed.getAndSet(true));

      task.commit(log);

      assertThat(polled).isDone();
      assertExact(server, table, 10);
    }
  }

  @Test
  void replicationIsAwaitedOnlyIfAskedForAndThenOnceForAWholeLog() throws Exception {
    try (QwpServer server =
            QwpServer.start(
                s ->
                    s.profile(Profile.ENTERPRISE)
                        .uploadWindow(Duration.ofHours(1))
                        .maxUncommittedRows(11));
        Subtask plain = new Subtask(Event.spec(server.url(), table), storage);
        Subtask replicated =
            new Subtask(
                Event.spec(server.url() + "request_durable_ack=replicated;", table),
                storage,
                Subtask.FILES,
                2)) {
      plain.commit(plain.prepare(0, 10));

      Future<?> commit = replicated.commitInBackground(replicated.prepare(10, 50));
      await().until(() -> server.count(table) == 50);

      assertThat(commit).isNotDone();
      server.upload();
      commit.get(1, TimeUnit.MINUTES);
    }
  }

  @Test
  void aSilentServerFailsTheCommitAtItsTimeoutAndLosesNoRow() throws IOException {
    QwpServer server = QwpServer.shared();
    try (FaultProxy proxy = FaultProxy.to(server)) {
      PreparedLog log;
      try (Subtask task = new Subtask(Event.spec(proxy.url(), table), storage)) {
        log = task.prepare(0, 10);
      }
      proxy.swallow(true);
      WriteSpec.Builder<Event> impatient =
          Event.spec(proxy.url(), table).commitTimeout(Duration.ofMillis(300));
      try (Subtask task = new Subtask(impatient, storage)) {
        assertThatThrownBy(() -> task.commit(log))
            .isInstanceOf(QwpException.class)
            .hasMessageContainingAll("10 rows", "300 ms", "commit timeout");
      }
      proxy.heal();
      try (Subtask task = new Subtask(Event.spec(proxy.url(), table), storage)) {
        task.commit(log);
      }
    }
    assertExact(server, table, 10);
  }

  @Test
  void anInterruptEndsACommitThatWaitsForASilentServer() throws Exception {
    try (FaultProxy proxy = FaultProxy.to(QwpServer.shared());
        Subtask task =
            new Subtask(
                Event.spec(proxy.url() + "ack_timeout_ms=3600000;query_timeout_ms=3600000;", table),
                storage)) {
      PreparedLog log = task.prepare(0, 10);
      proxy.swallow(true);
      FutureTask<Object> commit =
          new FutureTask<>(
              () -> {
                task.commit(log);
                return log;
              });
      Thread thread = new Thread(commit);
      thread.start();
      await().until(() -> Threads.isWaiting(thread));
      thread.interrupt();
      assertThatThrownBy(() -> commit.get(30, TimeUnit.SECONDS))
          .hasCauseInstanceOf(QwpInterruptedException.class);
    }
  }

  @Test
  void aTaskThatIsCancelledAfterTheTableCheckSendsNoCommitFrame() throws IOException {
    QwpServer server = QwpServer.shared();
    try (Subtask task = new Subtask(Event.spec(server.url(), table), storage)) {
      PreparedLog log = task.prepare(0, 1);
      task.afterTableCheck = () -> Thread.currentThread().interrupt();
      assertThatThrownBy(() -> task.commit(log)).isInstanceOf(QwpInterruptedException.class);
      assertThat(Thread.interrupted()).isTrue();
    }
    await().until(() -> server.stats().uncommittedRows(table) == 0);
    assertThat(server.count(table)).isZero();
  }

  @Test
  void aWriterKeepsLoggingThroughAnOutage() throws IOException {
    QwpServer server = QwpServer.shared();
    try (FaultProxy proxy = FaultProxy.to(server);
        Subtask task = new Subtask(Event.spec(proxy.url(), table), storage)) {
      task.write(0, 50_000);
      proxy.refuse(true);
      proxy.reset();
      PreparedLog first = task.prepare(50_000, 100_000);
      PreparedLog second = task.prepare(100_000, 100_010);
      proxy.heal();
      task.commit(first, second);
    }
    assertExact(server, table, 100_010);
  }

  @Test
  void attemptsThatEndOrFailToConnectLeaveNoThreadAndNoSocket() throws IOException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (FaultProxy proxy = FaultProxy.to(QwpServer.shared())) {
      for (int attempt = 0; attempt < 30; attempt++) {
        boolean refused = attempt % 3 == 2;
        proxy.refuse(refused);
        Duration timeout = refused ? Duration.ofMillis(20) : Duration.ofMinutes(1);
        try (Subtask task =
            new Subtask(Event.spec(proxy.url(), table).commitTimeout(timeout), storage)) {
          if (refused) {
            assertThatThrownBy(task::writer).isInstanceOf(QwpException.class);
          } else {
            task.prepare(0, 10);
          }
        }
      }
      await().until(() -> proxy.openConnections() == 0);
    }
    await()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .extracting(Thread::getName)
                    .noneMatch(name -> name.startsWith("qwp-write") || name.startsWith("qwp-io")));
  }

  @Test
  void aDroppedTableIsCreatedAgainAsItWas() throws IOException {
    QwpServer server = QwpServer.shared();
    try (Subtask task = new Subtask(Event.spec(server.url(), table), storage)) {
      PreparedLog log = task.prepare(0, 100);
      server.execute("DROP TABLE " + table);
      task.commit(log);
      assertThat(task.replays).isEqualTo(1);
      task.commit(task.prepare(100, 200));
      assertThat(task.replays).isEqualTo(1);
    }
    assertExact(server, table, 200);
    assertThat(Stored.types(server, table))
        .containsExactly("id LONG", "k SYMBOL", "note VARCHAR", "ts TIMESTAMP", "_qwp_id LONG");
  }

  @Test
  void aPlainTableThatTheServerMadeAfterADropIsRefusedUntilItIsGone() throws IOException {
    QwpServer server = QwpServer.shared();
    PreparedLog log;
    try (Subtask task = new Subtask(Event.spec(server.url(), table), storage)) {
      task.writer();
      server.execute("DROP TABLE " + table);
      log = task.prepare(0, 100);
      assertThatThrownBy(() -> task.commit(log))
          .isInstanceOf(TableMismatchException.class)
          .hasMessageContainingAll(table, "is now 'timestamp'", "drop or rename");
    }
    assertThat(server.count(table)).isZero();
    server.execute("DROP TABLE " + table);
    try (Subtask restored = new Subtask(Event.spec(server.url(), table), storage)) {
      restored.commit(log);
    }
    assertExact(server, table, 100);
  }

  @Test
  void aTableThatLostItsKeysIsRefusedWithTheStatementThatRestoresThem() throws IOException {
    QwpServer server = QwpServer.shared();
    try (Subtask task =
        new Subtask(Event.spec(server.url(), table).primaryKey(List.of("id", "ts")), storage)) {
      PreparedLog log = task.prepare(0, 100);
      server.execute("ALTER TABLE " + table + " DEDUP DISABLE");
      server.awaitApplied(table);
      Throwable refusal = catchThrowable(() -> task.commit(log));
      assertThat(refusal).isInstanceOf(TableMismatchException.class);
      assertThat(server.count(table)).isZero();

      String message = refusal.getMessage();
      server.execute(message.substring(message.indexOf("ALTER TABLE"), message.length() - 1));
      server.awaitApplied(table);
      task.commit(log);
    }
    assertExact(server, table, 100);
  }

  @Test
  void aTableThatGainsAColumnMidTransactionStaysExact() throws IOException {
    QwpServer server = QwpServer.shared();
    try (Subtask task = new Subtask(Event.spec(server.url(), table), storage)) {
      PreparedLog log = task.prepare(0, 100);
      server.execute("ALTER TABLE " + table + " ADD COLUMN extra INT");
      task.commit(log, task.prepare(100, 200));
    }
    assertExact(server, table, 200);
  }

  @Test
  void aCommitWaitsWhileItsTableIsSuspended() throws Exception {
    QwpServer server = QwpServer.shared();
    try (Subtask task = new Subtask(Event.spec(server.url(), table), storage)) {
      PreparedLog log = task.prepare(0, 100);
      server.execute("ALTER TABLE " + table + " SUSPEND WAL");
      Future<?> commit = task.commitInBackground(log);
      await().until(() -> task.suspended.contains(table));
      assertThat(server.stats().commits(table)).isZero();

      server.execute("ALTER TABLE " + table + " RESUME WAL");
      commit.get(1, TimeUnit.MINUTES);
      assertThat(task.suspended).isEmpty();
    }
    assertExact(server, table, 100);
  }
}
