package io.qwp.client.table.write.internal;

import static io.qwp.client.table.write.internal.Stored.assertExact;
import static io.qwp.client.table.write.internal.Stored.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.ProxiedFrame;
import io.qwp.testkit.QwpServer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Commits into a plain table whose outcome their sender never learns. */
class CommitInDoubtITCase {
  private final String table = QwpServer.uniqueTable("doubt");
  private final MemoryStorage storage = new MemoryStorage();
  private final CompletableFuture<Boolean> release = new CompletableFuture<>();

  private Subtask subtask(String url) {
    return new Subtask(Event.spec(url, table), storage);
  }

  /** Leaves a log whose commit frame is in the network, and whose task is gone. */
  private PreparedLog abandonInMidCommit(FaultProxy proxy) {
    try (Subtask task = subtask(proxy.url())) {
      PreparedLog log = task.prepare(0, 1000);
      CompletableFuture<Void> held = proxy.deliverLate(ProxiedFrame::isCommit, release);
      task.afterTableCheck =
          () -> {
            if (held.isDone()) {
              throw new IllegalStateException("killed");
            }
          };
      assertThatThrownBy(() -> task.commit(log)).hasMessage("killed");
      return log;
    }
  }

  @Test
  void aSuccessorWaitsForACommitThatIsStillOnItsWay() throws Exception {
    QwpServer server = QwpServer.shared();
    try (FaultProxy proxy = FaultProxy.to(server);
        Subtask successor = subtask(server.url())) {
      Future<?> commit = successor.commitInBackground(abandonInMidCommit(proxy));
      await().until(() -> successor.waits > 0 || commit.isDone());

      release.complete(true);

      commit.get(1, TimeUnit.MINUTES);
      await().until(() -> server.stats().uncommittedRows(table) == 0);
    }
    assertExact(server, table, 1000);
  }

  @Test
  void theWaitEndsWithTheIdleTimeoutAfterWhichTheFrameStoresNothing() throws Exception {
    try (QwpServer server = QwpServer.start(s -> s.idleTimeout(Duration.ofSeconds(3)));
        FaultProxy proxy = FaultProxy.to(server);
        Subtask task = subtask(proxy.url() + "keepalive_interval_millis=200;")) {
      PreparedLog log = task.prepare(0, 1000);
      proxy.deliverLate(ProxiedFrame::isCommit, release);

      task.commit(log);

      assertThat(task.waits).isPositive();
      assertThat(server.stats().uncommittedRows(table)).isZero();
      release.complete(true);
      task.commit(task.prepare(1000, 1010));
      assertExact(server, table, 1010);
    }
  }

  @Test
  void aRestartOfTheServerEndsTheWaitAtOnce() throws Exception {
    try (QwpServer server = QwpServer.start();
        FaultProxy proxy = FaultProxy.to(server);
        Subtask successor = subtask(server.url())) {
      // This server restarts within one process, so only its query ids show that.
      IntStream.range(0, 200).forEach(query -> server.query("SELECT " + query));
      Future<?> commit = successor.commitInBackground(abandonInMidCommit(proxy));
      await().until(() -> successor.waits > 0);

      server.restart();

      commit.get(1, TimeUnit.MINUTES);
      release.complete(true);
      assertExact(server, table, 1000);
    }
  }

  @Test
  void aZombieThatPausesBeforeItsCommitFrameSendsNoPingThatWouldKeepItsConnectionOpen()
      throws Exception {
    AtomicBoolean paused = new AtomicBoolean();
    try (QwpServer server = QwpServer.start(s -> s.idleTimeout(Duration.ofSeconds(3)));
        Subtask zombie =
            new Subtask(
                Event.spec(server.url() + "keepalive_interval_millis=200;", table),
                storage,
                () -> {
                  if (paused.get()) {
                    release.join();
                  }
                })) {
      zombie.commit(zombie.prepare(0, 10));
      PreparedLog log = zombie.prepare(10, 20);
      await().until(() -> server.stats().uncommittedRows(table) == 10);
      paused.set(true);
      Future<?> commit = zombie.commitInBackground(log);

      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> server.stats().uncommittedRows(table) == 0);

      release.complete(true);
      commit.get();
      assertThat(zombie.waits).as("it knows that it sent no commit frame").isZero();
      assertExact(server, table, 20);
    }
  }

  @Test
  void ofATransactionThatIsPartlyStoredOnlyTheRestIsSent() {
    try (QwpServer server = QwpServer.start();
        FaultProxy proxy = FaultProxy.to(server)) {
      PreparedLog log;
      try (Subtask killed = subtask(server.url())) {
        log = killed.prepare(0, 1000);
      }
      server.restart(settings -> settings.maxUncommittedRows(301));
      CompletableFuture<Void> dropped = proxy.dropNextCommitReply();

      try (Subtask restored = subtask(proxy.url())) {
        // The claim stays open for the rows that never left, so this stands in for its expiry.
        restored.onWait = server::restart;
        IntStream.range(0, 200).forEach(query -> server.query("SELECT " + query));
        restored.commit(log);
      }

      assertThat(dropped).isDone();
      assertExact(server, table, 1000);
    }
  }

  @Test
  void twoJobsFromOneSavepointStoreItsRowsOnce() throws Exception {
    QwpServer server = QwpServer.shared();
    List<PreparedLog> savepoint = new ArrayList<>();
    try (Subtask original = subtask(server.url())) {
      for (int i = 0; i < 10; i++) {
        savepoint.add(original.prepare(100 * i, 100 * i + 100));
      }
    }

    try (Subtask one = subtask(server.url());
        Subtask other = subtask(server.url())) {
      Future<?> commit = one.commitInBackground(savepoint.toArray(PreparedLog[]::new));
      other.commit(savepoint.toArray(PreparedLog[]::new));
      commit.get(1, TimeUnit.MINUTES);
    }

    assertExact(server, table, 1000);
  }

  @Test
  void aTaskThatIsCancelledAfterItsClaimFinishesItsCommitSoThatNobodyWaits() throws Exception {
    QwpServer server = QwpServer.shared();
    PreparedLog log;
    try (FaultProxy proxy = FaultProxy.to(server);
        Subtask task = subtask(proxy.url())) {
      log = task.prepare(0, 10);
      Thread thread = Thread.currentThread();
      proxy.cutBefore(
          frame -> {
            if (new String(frame.payload(), StandardCharsets.ISO_8859_1)
                .contains("INSERT INTO _qwp_commits")) {
              thread.interrupt();
            }
            return false;
          });

      assertThatThrownBy(() -> task.commit(log)).isInstanceOf(QwpInterruptedException.class);
      assertThat(Thread.interrupted()).isTrue();
    }

    assertExact(server, table, 10);
  }

  @Test
  void rowsThatAreFoundTwiceAreAnErrorAfterWhichTheJobCanGoOn() {
    QwpServer server = QwpServer.shared();
    PreparedLog log;
    try (FaultProxy proxy = FaultProxy.to(server)) {
      log = abandonInMidCommit(proxy);
      release.complete(true);
      await().until(() -> server.count(table) == 1000);
    }
    server.execute("INSERT INTO %1$s SELECT * FROM %1$s WHERE id < 3".formatted(table));

    try (Subtask restored = subtask(server.url())) {
      assertThatThrownBy(() -> restored.commit(log))
          .hasMessageContainingAll("stored twice", "3 rows", table);
    }
    try (Subtask restored = subtask(server.url())) {
      restored.commit(log);
    }
    assertThat(server.count(table)).isEqualTo(1003);
  }
}
