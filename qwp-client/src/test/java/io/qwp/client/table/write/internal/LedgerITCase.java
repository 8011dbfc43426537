package io.qwp.client.table.write.internal;

import static io.qwp.client.table.write.internal.Stored.assertExact;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.DirectoryCopy;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the ledger spares a restored job, and what it lets a job notice. */
class LedgerITCase {
  private static final LogOptions NO_RETENTION = new LogOptions("logs", 0, Duration.ZERO, false);

  private final String table = QwpServer.uniqueTable("ledger");
  private final MemoryStorage storage = new MemoryStorage();

  private Subtask subtask(QwpServer server, LogOptions options) {
    return new Subtask(Event.spec(server.url(), table), storage, options, 8);
  }

  private static DirectoryCopy copyOf(QwpServer server, String prefix) {
    server.stop();
    try (Stream<Path> tables = Files.list(server.directory().resolve("db"))) {
      Path original =
          prefix.isEmpty()
              ? server.directory()
              : tables
                  .filter(path -> path.getFileName().toString().startsWith(prefix))
                  .findAny()
                  .orElseThrow();
      return DirectoryCopy.of(original);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      server.restart();
    }
  }

  private static void goBackTo(QwpServer server, DirectoryCopy copy) {
    server.stop();
    copy.putBack();
    server.restart();
  }

  @ParameterizedTest
  @CsvSource({
    "false, ALTER TABLE @ RENAME COLUMN note TO text, 100",
    "false, UPDATE @ SET note = 'masked', 100",
    "false, TRUNCATE TABLE @, 0",
    "true, TRUNCATE TABLE @, 0"
  })
  void aCommittedLogRestoresWithoutItsDirectoryAndWritesNothing(
      boolean keyed, String migration, long rows) {
    QwpServer server = QwpServer.shared();
    WriteSpec.Builder<Event> spec =
        Event.spec(server.url(), table).primaryKey(keyed ? List.of("id", "ts") : List.of());
    PreparedLog log;
    try (Subtask stopped = new Subtask(spec, storage)) {
      log = stopped.prepare(0, 100);
      stopped.commit(log);
    }
    server.execute(migration.replace("@", table));
    storage.files.clear();
    storage.beforeChange =
        () -> {
          throw new AssertionError("the directory is gone");
        };

    try (Subtask restored = new Subtask(spec, storage)) {
      restored.commit(log);
    }

    assertThat(server.count(table)).isEqualTo(rows);
    assertThat(server.stats().commits(table)).isEqualTo(1);
  }

  @Test
  void aRehearsalOnAnotherDatabaseChangesNothingForTheFirst() {
    QwpServer production = QwpServer.shared();
    try (QwpServer staging = QwpServer.start();
        Subtask running = subtask(production, NO_RETENTION)) {
      running.commit(running.prepare(0, 100));
      PreparedLog inSavepoint = running.prepare(100, 200);
      running.committer.rollBack(inSavepoint);
      Map<String, byte[]> files = Map.copyOf(storage.files);

      try (Subtask rehearsal = subtask(staging, NO_RETENTION)) {
        rehearsal.commit(inSavepoint);
      }

      assertThat(staging.count(table)).isEqualTo(100);
      assertThat(storage.files).isEqualTo(files);
      running.commit(inSavepoint);
      assertExact(production, table, 200);
      assertThat(storage.files).isEmpty();
    }
  }

  @ParameterizedTest(name = "only the table: {0}")
  @ValueSource(booleans = {false, true})
  void aServerThatLosesItsLastCommitsGetsThemAgainEvenFromAnIdleOrRestartedJob(boolean onlyTable) {
    try (QwpServer server = QwpServer.start()) {
      PreparedLog marker;
      DirectoryCopy second;
      try (Subtask task = subtask(server, Subtask.INLINE)) {
        task.commit(task.prepare(0, 100));
        DirectoryCopy first = copyOf(server, onlyTable ? table : "");
        task.commit(task.prepare(100, 200), task.prepare(200, 300));
        goBackTo(server, first);
        assertThat(server.count(table)).isEqualTo(100);

        task.commit(task.prepare());

        assertExact(server, table, 300);
        assertThat(task.lossesFound).isEqualTo(2);
        second = copyOf(server, onlyTable ? table : "");
        task.commit(task.prepare(300, 400));
        marker = task.prepare();
      }
      goBackTo(server, second);

      try (Subtask restored = subtask(server, Subtask.INLINE)) {
        restored.commit(marker);
      }

      assertExact(server, table, 400);
    }
  }

  @Test
  void aLossBeyondTheRetentionStopsTheJobAndSaysWhatIsMissing() {
    try (QwpServer server = QwpServer.start()) {
      PreparedLog next;
      try (Subtask task = subtask(server, NO_RETENTION)) {
        task.commit(task.prepare(0, 100));
        DirectoryCopy copy = copyOf(server, "");
        task.commit(task.prepare(100, 130), task.prepare(130, 170));
        goBackTo(server, copy);
        next = task.prepare(170, 200);

        assertThatThrownBy(() -> task.commit(next))
            .hasMessageContainingAll(
                "lost 70 rows in logs 2 to 3", "log retention", "ignore missing logs");
        assertThat(server.count(table)).isEqualTo(100);
      }

      try (Subtask restored = subtask(server, new LogOptions("logs", 0, Duration.ZERO, true))) {
        restored.commit(next);
      }
      assertThat(server.count(table)).isEqualTo(130);
    }
  }

  @Test
  void theLedgerGrowsWithAttemptsAndNotWithCommits() {
    try (QwpServer server = QwpServer.start()) {
      for (int attempt = 0; attempt < 3; attempt++) {
        try (Subtask task = subtask(server, NO_RETENTION)) {
          for (int i = 10 * attempt; i < 10 * attempt + 10; i++) {
            task.commit(task.prepare(i, i + 1));
          }
        }
      }

      assertThat(server.count("_qwp_commits")).isEqualTo(3);
    }
  }

  @Test
  void aUserWhoMayNotCreateTheLedgerGetsTheStatementForAnAdministrator() {
    try (QwpServer server = QwpServer.start(settings -> settings.readOnly(true));
        Subtask task = subtask(server, NO_RETENTION)) {
      String message = catchThrowable(task::writer).getMessage();
      assertThat(message).contains("administrator", "GRANT SELECT, INSERT ON _qwp_commits");

      server.restart(settings -> settings.readOnly(false));
      server.execute(
          message.substring(message.indexOf("CREATE TABLE"), message.indexOf("; GRANT")));
      try (Subtask again = subtask(server, NO_RETENTION)) {
        again.commit(again.prepare(0, 10));
      }
      assertExact(server, table, 10);
    }
  }

  @Test
  void aReplacedAttemptsLogsAreDeletedUnlessASavepointHoldsThem() throws IOException {
    QwpServer server = QwpServer.shared();
    WriteSpec.Builder<Event> spec = Event.spec(server.url(), table);
    PreparedLog inSavepoint;
    try (Subtask failed =
            new Subtask(spec, storage, NO_RETENTION, 8, new TaskPlace("job", "sink", 0, 2, 0));
        Subtask neighbour =
            new Subtask(spec, storage, NO_RETENTION, 8, new TaskPlace("job", "sink", 1, 2, 0))) {
      inSavepoint = failed.prepare(0, 10);
      inSavepoint.pin(storage);
      failed.prepare(10, 20);
      PreparedLog neighbours = neighbour.prepare(10, 20);
      neighbour.committer.rollBack(neighbours);

      try (Subtask successor =
          new Subtask(spec, storage, NO_RETENTION, 8, new TaskPlace("job", "sink", 0, 2, 0))) {
        successor.commit(successor.prepare(20, 30));
      }

      assertThat(storage.logs()).hasSize(2);
      neighbour.commit(neighbours);
    }
    try (Subtask restored = subtask(server, NO_RETENTION)) {
      restored.commit(inSavepoint);
    }
    assertExact(server, table, 30);
    assertThat(storage.files).isEmpty();
  }
}
