package io.qwp.client.table.write.internal.commit;

import static io.qwp.client.table.write.internal.Stored.assertExact;
import static io.qwp.client.table.write.internal.Stored.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.internal.Event;
import io.qwp.client.table.write.internal.Fields;
import io.qwp.client.table.write.internal.LogCommitter;
import io.qwp.client.table.write.internal.LogWriter;
import io.qwp.client.table.write.internal.MemoryStorage;
import io.qwp.client.table.write.internal.Stored;
import io.qwp.client.table.write.internal.Subtask;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.server.settings.Profile;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.ProxiedFrame;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The protocol on a server that behaves, through crashes and restores of the client. */
class TwoPhaseCommitITCase {
  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("twophase");
  private final MemoryStorage storage = new MemoryStorage();

  private WriteSpec.Builder<Event> spec() {
    return Event.spec(server.url(), table);
  }

  private WriteSpec.Builder<Event> upserts() {
    return spec().primaryKey(List.of("k", "ts"));
  }

  private List<Object> notes() {
    return Stored.column(server, table, "SELECT note FROM " + table + " ORDER BY k");
  }

  @Test
  void preparedRowsAreOnTheServerButInvisibleUntilTheCommit() throws IOException {
    try (Subtask task = new Subtask(spec(), storage)) {
      PreparedLog log = task.prepare(0, 100_000);

      assertThat(server.stats().uncommittedRows(table)).isEqualTo(100_000);
      assertThat(server.count(table)).isZero();

      task.commit(log);
      assertExact(server, table, 100_000);
      assertThat(task.replays).isZero();
      assertThat(server.stats().commits(table)).isEqualTo(1);
    }
  }

  @Test
  void aKilledWriterLeavesNoRowAndNoLog() {
    try (Subtask task = new Subtask(spec(), storage)) {
      task.write(0, 100_000);
      await().until(() -> server.stats().uncommittedRows(table) > 0);
      assertThat(storage.logs()).hasSize(1);
    }
    await().until(() -> server.stats().uncommittedRows(table) == 0);
    assertThat(server.count(table)).isZero();
    assertThat(storage.files).isEmpty();
  }

  @Test
  void aCheckpointWithNoRowsPreparesNothing() {
    try (Subtask task = new Subtask(spec(), storage)) {
      assertThat(task.writer().prepare()).isEmpty();
      assertThat(server.tableExists(table)).isTrue();
    }
  }

  @Test
  void steadyCheckpointsReuseTheirConnections() throws IOException {
    try (FaultProxy proxy = FaultProxy.to(server);
        Subtask task = new Subtask(Event.spec(proxy.url(), table), storage)) {
      for (int i = 0; i < 30; i++) {
        task.commit(task.prepare(10 * i, 10 * i + 10));
      }
      assertExact(server, table, 300);
      assertThat(task.replays).isZero();
      assertThat(proxy.connections()).isLessThan(15);
    }
  }

  @Test
  void anAbortedCheckpointIsRolledBackAndCommitsWithTheNext() throws IOException {
    QwpServer server = QwpServer.shared(Profile.ROLLBACK);
    try (FaultProxy proxy = FaultProxy.to(server);
        Subtask task =
            new Subtask(Event.spec(proxy.url(), table).primaryKey(List.of("k", "ts")), storage)) {
      PreparedLog aborted = task.prepare(new Event(1, "a", "first"), new Event(2, "b", "kept"));
      task.committer.rollBack(aborted);

      assertThat(proxy.frames()).filteredOn(ProxiedFrame::isRollback).hasSize(1);
      assertThat(server.stats().uncommittedRows(table)).isZero();
      assertThat(server.count(table)).isZero();

      task.commit(aborted, task.prepare(new Event(3, "a", "second")));
      assertThat(Stored.column(server, table, "SELECT note FROM " + table + " ORDER BY k"))
          .containsExactly("second", "kept");
      assertThat(task.rollbacks).isEqualTo(1);
      assertThat(task.replays).isEqualTo(1);
    }
  }

  @Test
  void aLogPreparedBeforeACrashCommitsAfterIt() throws IOException {
    PreparedLog first;
    PreparedLog second;
    try (Subtask task = new Subtask(spec(), storage)) {
      first = task.prepare(0, 500);
      second = task.prepare(500, 100_000);
      task.write(100_000, 100_100);
    }
    assertThat(server.count(table)).isZero();
    try (Subtask restored = new Subtask(spec(), storage)) {
      restored.commit(first, second);
      assertThat(restored.waits).isZero();
    }
    assertExact(server, table, 100_000);
  }

  @Test
  void aLostCommitReplyStoresEachRowOnceEvenIdenticalRowsWithNoTimestamp() throws Exception {
    try (FaultProxy proxy = FaultProxy.to(server)) {
      WriteSpec.Builder<Event> spec =
          WriteSpec.builder(
                  QwpConfig.parse(proxy.url()),
                  Fields.<Event>of("id LONG", (event, row) -> row.putLong(0, event.id())))
              .table(table);
      try (Subtask task = new Subtask(spec, storage)) {
        PreparedLog log = task.prepare(Event.of(1), Event.of(1), Event.of(2));
        CompletableFuture<Void> dropped = proxy.dropNextCommitReply();
        task.commit(log);
        assertThat(dropped).isDone();
        assertThat(task.waits).isZero();
      }
    }
    assertThat(Stored.column(server, table, "SELECT id FROM " + table + " ORDER BY id"))
        .containsExactly(1L, 1L, 2L);
    assertThat(server.stats().commits(table)).isEqualTo(1);
  }

  @Test
  void aNewJobLooksUpACommitWhoseReplyNeverCame() throws Exception {
    RowSerializer<Event> untimed = Fields.of("id LONG", (event, row) -> row.putLong(0, event.id()));
    PreparedLog log;
    try (FaultProxy proxy = FaultProxy.to(server);
        Subtask task =
            new Subtask(
                WriteSpec.builder(QwpConfig.parse(proxy.url()), untimed).table(table), storage)) {
      PreparedLog prepared = task.prepare(Event.of(0), Event.of(1), Event.of(2));
      CompletableFuture<Void> dropped = proxy.dropNextCommitReply();
      task.afterTableCheck =
          () -> {
            if (dropped.isDone()) {
              throw new IllegalStateException("killed before its replay");
            }
          };
      assertThatThrownBy(() -> task.commit(prepared)).hasMessage("killed before its replay");
      log = prepared;
    }
    assertThat(server.count(table)).isEqualTo(3);

    try (Subtask restored =
        new Subtask(
            WriteSpec.builder(QwpConfig.parse(server.url()), untimed).table(table), storage)) {
      restored.commit(log);
      assertThat(restored.waits).isZero();
    }

    assertThat(Stored.column(server, table, "SELECT id FROM " + table + " ORDER BY id"))
        .containsExactly(0L, 1L, 2L);
  }

  @Test
  void aZombieThatCommitsLateStoresNothingTwice() throws IOException {
    LogOptions noDirectory = Subtask.options(null, 1 << 20);
    try (Subtask zombie = new Subtask(spec(), storage, noDirectory, 8);
        Subtask restored = new Subtask(spec(), storage, noDirectory, 8)) {
      PreparedLog log = zombie.prepare(0, 1000);
      restored.commit(log, restored.prepare(1000, 2000));
      zombie.commit(log);
      assertThat(zombie.replays).isZero();
    }
    assertThat(server.stats().commits(table)).isEqualTo(2);
    assertExact(server, table, 2000);
  }

  @Test
  void aZombieStandsDownIfItsSuccessorCommitsWhileItLooksAtTheTable() throws IOException {
    try (Subtask zombie = new Subtask(upserts(), storage, Subtask.INLINE, 8);
        Subtask restored = new Subtask(upserts(), storage, Subtask.INLINE, 8)) {
      zombie.commit(zombie.prepare(new Event(1, "a", "first")));
      PreparedLog second = zombie.prepare(new Event(2, "a", "second"));
      PreparedLog third = zombie.prepare(new Event(3, "a", "third"));
      zombie.afterTableCheck =
          () -> assertThatCode(() -> restored.commit(second, third)).doesNotThrowAnyException();
      zombie.commit(second);
    }
    assertThat(notes()).containsExactly("third");
  }

  @Test
  void anOlderSavepointDoesNotPutBackAnOlderValue() throws IOException {
    PreparedLog inSavepoint;
    try (Subtask task = new Subtask(upserts(), storage, Subtask.INLINE, 8)) {
      inSavepoint = task.prepare(new Event(1, "a", "old"));
      task.commit(inSavepoint, task.prepare(new Event(2, "a", "new")));
    }
    try (Subtask restored = new Subtask(upserts(), storage, Subtask.INLINE, 8)) {
      restored.commit(inSavepoint);
    }
    assertThat(notes()).containsExactly("new");
  }

  @Test
  void aMissingLogStopsTheJobUnlessItMayBeIgnored() throws IOException {
    PreparedLog log;
    try (Subtask task = new Subtask(spec(), storage)) {
      log = task.prepare(0, 10);
    }
    String path = storage.logs().get(0);
    storage.files.clear();
    try (Subtask restored = new Subtask(spec(), storage)) {
      assertThatThrownBy(() -> restored.commit(log))
          .isInstanceOf(QwpException.class)
          .hasMessageContainingAll(path, "10 rows", "ignore missing logs");
    }
    try (Subtask restored =
        new Subtask(spec(), storage, new LogOptions("logs", 0, Duration.ZERO, true), 8)) {
      restored.commit(log, restored.prepare(0, 5));
    }
    assertExact(server, table, 5);
  }

  @Test
  void aDamagedLogStoresNothing() throws IOException {
    PreparedLog log;
    try (Subtask task = new Subtask(spec(), storage)) {
      log = task.prepare(0, 100_000);
    }
    String path = storage.logs().get(0);
    byte[] bytes = storage.files.get(path);
    bytes[bytes.length - 3] ^= 1;
    try (Subtask restored = new Subtask(spec(), storage)) {
      assertThatThrownBy(() -> restored.commit(log)).hasMessageContainingAll(path, "damaged");
    }
    assertThat(server.count(table)).isZero();
  }

  @Test
  void withNoDirectoryALargeLogNamesTheSettings() {
    try (Subtask task = new Subtask(spec(), storage, Subtask.options(null, 1000), 8)) {
      assertThatThrownBy(() -> task.prepare(0, 1000))
          .hasMessageContainingAll("1000 bytes", "max inline log size", "log directory");
    }
  }

  @Test
  void aWriterAwayFromItsCommitterSendsNothing() throws IOException {
    PreparedLog log;
    try (LogWriter<Event> writer =
        LogWriter.open(
            spec().build(), TaskPlace.alone(), storage, Subtask.FILES, WriteListener.NONE)) {
      writer.write(Event.of(0));
      log = writer.prepare().get(0);
      assertThat(server.stats().uncommittedRows(table)).isZero();
    }
    try (Subtask committer = new Subtask(spec(), storage)) {
      committer.commit(log);
    }
    assertExact(server, table, 1);
  }

  @Test
  void onlyLogsOlderThanTheLimitAreDeletedAsOrphans() throws IOException {
    try (Subtask task = new Subtask(spec(), storage)) {
      task.prepare(0, 1);
    }
    assertThat(LogCommitter.deleteLogsBefore(MemoryStorage.MODIFIED, storage, "logs")).isZero();
    assertThat(
            LogCommitter.deleteLogsBefore(MemoryStorage.MODIFIED.plusSeconds(1), storage, "logs"))
        .isEqualTo(1);
    assertThat(storage.files).isEmpty();
  }

  @Test
  void anUnknownVersionOfALogIsRefused() {
    assertThatThrownBy(() -> PreparedLog.fromBytes(3, new byte[0]))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("version 3");
  }
}
