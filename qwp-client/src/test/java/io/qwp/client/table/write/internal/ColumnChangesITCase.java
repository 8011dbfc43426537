package io.qwp.client.table.write.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.TableMismatchException;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A table that is altered under a running job. */
class ColumnChangesITCase {
  private static final double PRICE = 16_777_217.25;

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("altered");
  private final MemoryStorage storage = new MemoryStorage();

  private Subtask subtask() {
    RowSerializer<Event> serializer =
        Fields.of(
            "id INT, price DOUBLE, seen TIMESTAMP_NS, ts TIMESTAMP",
            (event, row) -> {
              row.putLong(0, event.id());
              row.putDouble(1, PRICE);
              row.putInstant(2, Instant.ofEpochSecond(1, 123_456_789));
              row.putEpochMicros(3, Event.MICROS);
            });
    return new Subtask(
        WriteSpec.builder(QwpConfig.parse(server.url()), serializer)
            .table(table)
            .timestampColumn("ts"),
        storage);
  }

  private void alter(String change) {
    server.execute("ALTER TABLE " + table + " " + change);
    server.awaitApplied(table);
  }

  private void followAdvice(Throwable refusal) {
    Pattern.compile("ALTER TABLE[^;.]+")
        .matcher(refusal.getMessage())
        .results()
        .forEach(statement -> server.execute(statement.group()));
    server.awaitApplied(table);
  }

  private List<List<Object>> newRows() {
    return server.rows(table, "SELECT price, seen::LONG FROM " + table + " WHERE id = 1");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "ALTER COLUMN price TYPE FLOAT, 'price' was changed from DOUBLE to FLOAT",
        "ALTER COLUMN seen TYPE TIMESTAMP, 'seen' was changed from TIMESTAMP_NS to TIMESTAMP",
        "RENAME COLUMN price TO px, 'price' was renamed to 'px'"
      })
  void aChangeThatWouldAlterRowsStopsEveryAttemptUntilItsAdviceIsFollowed(
      String change, String cause) {
    PreparedLog log;
    try (Subtask task = subtask()) {
      task.commit(task.prepare(0, 1));
      alter(change);
      log = task.prepare(1, 2);
      server.awaitApplied(table);
      assertThatThrownBy(() -> task.commit(log)).hasMessageContaining(cause);
    }

    try (Subtask restored = subtask()) {
      Throwable refusal = catchThrowable(() -> restored.commit(log));
      assertThat(refusal).isInstanceOf(TableMismatchException.class).hasMessageContaining(cause);
      assertThat(server.count(table)).isEqualTo(1);
      followAdvice(refusal);
    }
    try (Subtask restored = subtask()) {
      restored.commit(log);
    }

    assertThat(newRows()).containsExactly(List.of(PRICE, 1_123_456_789L));
  }

  @Test
  void theAdviceAfterARenameKeepsWhatOtherWritersStoredUnderTheOldName() {
    try (Subtask task = subtask()) {
      task.commit(task.prepare(0, 1));
      alter("RENAME COLUMN price TO px");
      alter("ADD COLUMN price DOUBLE");
      server.execute("INSERT INTO " + table + " (id, price, ts) VALUES (7, 0.5, 0)");
      PreparedLog log = task.prepare(1, 2);

      followAdvice(catchThrowable(() -> task.commit(log)));
    }

    assertThat(server.rows(table, "SELECT price_added FROM " + table + " WHERE id = 7"))
        .containsExactly(List.of(0.5));
  }

  @Test
  void aDroppedColumnIsReportedEvenIfRowsOnTheirWayBringItBack() {
    try (Subtask task = subtask()) {
      PreparedLog before = task.prepare(0, 1);
      alter("DROP COLUMN price");
      assertThatThrownBy(() -> task.commit(before))
          .hasMessageContainingAll("'price' was dropped", "ADD COLUMN");

      task.prepare(1, 2);
      server.awaitApplied(table);

      assertThatThrownBy(() -> task.commit(before))
          .hasMessageContainingAll("'price' was dropped", "add it again");
    }
  }

  @Test
  void aWiderTypeAndChangesToOtherWritersColumnsAreNoObstacle() {
    server.execute(
        "CREATE TABLE %s (theirs DOUBLE, gone DOUBLE, price DOUBLE, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(table));
    try (Subtask task = subtask()) {
      task.commit(task.prepare(0, 1));
      alter("ALTER COLUMN id TYPE LONG");
      alter("RENAME COLUMN theirs TO renamed");
      alter("DROP COLUMN gone");
      alter("ADD COLUMN added DOUBLE");

      task.commit(task.prepare(1, 2));
    }

    assertThat(newRows()).containsExactly(List.of(PRICE, 1_123_456_789L));
  }
}
