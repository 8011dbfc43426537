package io.qwp.client.table.write.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.BadRowException;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BadRowsITCase {
  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("bad");
  private final String letters = table + "_letters";
  private final MemoryStorage storage = new MemoryStorage();

  /** Event 300 has no timestamp, and only the server can know what is wrong with event 700. */
  private WriteSpec.Builder<Event> spec() {
    RowSerializer<Event> serializer =
        Fields.of(
            "id LONG, note VARCHAR, ts TIMESTAMP",
            (event, row) -> {
              row.putLong(0, event.id());
              row.putString(1, event.id() == 700 ? "say \"no\"" : event.note());
              if (event.id() != 300) {
                row.putEpochMicros(2, Event.MICROS);
              }
            });
    return WriteSpec.builder(QwpConfig.parse(server.url()), serializer)
        .table(table)
        .primaryKey(List.of("id", "ts"))
        .deadLetterTable(letters);
  }

  private void makeNotesNumbers() {
    server.execute("ALTER TABLE " + table + " ALTER COLUMN note TYPE INT");
    server.awaitApplied(table);
  }

  private void assertNeighboursStored() {
    assertThat(server.rows(table, "SELECT count(), sum(note) FROM " + table + " WHERE id = note"))
        .containsExactly(List.of(998L, 499_500L - 300 - 700));
    assertThat(server.count(table)).isEqualTo(998);
  }

  @Test
  void badRowsBecomeDeadLettersOnceThoughTheCommitIsRepeated() throws IOException {
    WriteSpec.Builder<Event> spec = spec().badRows(BadRowPolicy.DEAD_LETTER);
    try (Subtask task = new Subtask(spec, storage, Subtask.options(null, 1 << 20), 8)) {
      task.writer();
      makeNotesNumbers();
      PreparedLog log = task.prepare(0, 1000);
      assertThat(server.count(letters)).isZero();
      task.commit(log, log);
    }
    assertNeighboursStored();
    List<List<Object>> stored =
        server.rows(
            letters, "SELECT target, reason, row_json FROM " + letters + " ORDER BY row_json");
    assertThat(stored).hasSize(2).allMatch(letter -> letter.get(0).equals(table));
    assertThat(stored.get(0).get(1)).asString().contains("'ts'", "NULL");
    assertThat(stored.get(0).get(2)).isEqualTo("{\"id\":300,\"note\":\"300\",\"ts\":null}");
    assertThat(stored.get(1).get(1)).asString().contains("the server rejected", "note");
    assertThat(stored.get(1).get(2))
        .asString()
        .contains("\"id\":700", "\"note\":\"say \\\"no\\\"\"", "\"ts\":\"2023-11-14T22:13:20Z\"");
  }

  @Test
  void aHandlerSeesBothKindsOfBadRow() {
    List<BadRow> seen = new ArrayList<>();
    try (BundleWriter<Event> writer =
        new BundleWriter<>(spec().badRowHandler(seen::add).build(), WriteListener.NONE)) {
      makeNotesNumbers();
      for (int id = 0; id < 1000; id++) {
        writer.write(Event.of(id));
      }
      writer.commit();
    }
    assertNeighboursStored();
    assertThat(seen).hasSize(2);
    assertThat(server.tableExists(letters)).isFalse();
  }

  @Test
  void aCheckpointThatTheServerRejectsRestoresOnceBadRowsAreSkipped() throws IOException {
    PreparedLog log;
    try (Subtask task = new Subtask(spec(), storage)) {
      task.write(0, 300);
      log = task.prepare(301, 1000);
    }
    makeNotesNumbers();
    try (Subtask restored = new Subtask(spec(), storage)) {
      assertThatThrownBy(() -> restored.commit(log))
          .isInstanceOf(BadRowException.class)
          .hasMessageContainingAll(table, "note", "bad rows");
    }
    assertThat(server.count(table)).isZero();
    try (Subtask restored = new Subtask(spec().badRows(BadRowPolicy.SKIP), storage)) {
      restored.commit(log);
    }
    assertNeighboursStored();
  }

  @Test
  void aRejectionFailsThePrepareSoThatNoCheckpointHoldsTheRow() {
    try (Subtask task = new Subtask(spec(), storage)) {
      task.writer();
      makeNotesNumbers();
      assertThatThrownBy(() -> task.prepare(699, 702))
          .isInstanceOf(BadRowException.class)
          .hasMessageContainingAll(table, "note");
    }
    assertThat(storage.files).isEmpty();
  }

  @Test
  void nothingOfABadRowLeaksIntoTheNext() {
    Fields.commit(
        Fields.spec(server.url(), table, "s SYMBOL, t TIMESTAMP, u TIMESTAMP, b BOOLEAN, v LONG")
            .timestampColumn(WriteSpec.CLOCK)
            .badRows(BadRowPolicy.SKIP),
        row -> {
          row.putString(0, "leak");
          row.putEpochMicros(1, 5);
          row.putBoolean(3, true);
          row.putLong(4, Long.MIN_VALUE);
        },
        row -> row.putLong(4, 1),
        row -> row.putBoolean(3, false));

    assertThat(server.rows(table, "SELECT s IS NULL, t IS NULL, v IS NULL, b FROM " + table))
        .containsExactly(List.of(true, true, true, false));
  }

  @Test
  void aRowLargerThanAFrameIsADeadLetterThatIsCutShort() {
    Fields.commit(
        Fields.spec(server.url(), table, "v VARCHAR")
            .badRows(BadRowPolicy.DEAD_LETTER)
            .deadLetterTable(letters),
        row -> row.putString(0, "x".repeat(900_000)),
        row -> row.putString(0, "y".repeat(2_000_000)),
        row -> row.putString(0, "z".repeat(3_000_000)),
        row -> row.putString(0, "half \uD83D"));

    assertThat(Stored.column(server, table, "SELECT length(v) FROM " + table + " ORDER BY 1"))
        .containsExactly(900_000L, 2_000_000L);
    assertThat(Stored.column(server, letters, "SELECT left(row_json, 19) FROM " + letters))
        .containsExactlyInAnyOrder("{\"v\":\"zzzzzzzzzzzzz", "{\"v\":\"half \\uD83D\"}");
  }
}
