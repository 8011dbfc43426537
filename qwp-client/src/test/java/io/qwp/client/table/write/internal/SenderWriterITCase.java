package io.qwp.client.table.write.internal;

import static io.qwp.client.table.write.internal.Stored.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.BadRowException;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SenderWriterITCase {
  private static final String FIELDS =
      "timestamp TIMESTAMP_NS, b BOOLEAN, y BYTE, h SHORT, c CHAR, i INT, f FLOAT, s SYMBOL, v VARCHAR,"
          + " t TIMESTAMP, n TIMESTAMP_NS, dt DATE, u UUID, ip IPV4, g GEOHASH(7b), l LONG256,"
          + " d DECIMAL(20,3), a DOUBLE[][]";

  private static final Consumer<RowWriter> EVERY_TYPE =
      row -> {
        row.putTimestamp(0, 1, 2);
        row.putBoolean(1, true);
        row.putLong(2, -3);
        row.putLong(3, -4);
        row.putString(4, "é");
        row.putLong(5, 5);
        row.putDouble(6, 6.5);
        row.putString(7, "symbol");
        row.putString(8, "text");
        row.putEpochMicros(9, -9);
        row.putTimestamp(10, 10, 10);
        row.putTimestamp(11, 11, 0);
        row.putString(12, "00112233-4455-6677-8899-aabbccddeeff");
        row.putString(13, "200.0.0.13");
        row.putString(14, "1010101");
        row.putString(15, "0x15");
        row.putDecimal(16, new BigDecimal("-1.6"));
        row.putArray(17, new int[] {2, 1}, new double[] {1.5, 7.5});
      };

  private final String table = QwpServer.uniqueTable("sender");

  @Test
  void aJournalStoresWhatABundleWouldStore(@TempDir Path journal) {
    QwpServer server = QwpServer.shared();
    Fields.commit(Fields.spec(server.url(), table, FIELDS).exactlyOnce(false), EVERY_TYPE);
    WriteSpec<Consumer<RowWriter>> spec =
        Fields.spec(server.url() + "sf_dir=" + journal + ";", table, FIELDS)
            .exactlyOnce(false)
            .build();
    try (SenderWriter<Consumer<RowWriter>> writer =
        new SenderWriter<>(spec, "a", WriteListener.NONE)) {
      writer.write(EVERY_TYPE);
      writer.commit();
      writer.write(EVERY_TYPE);
    }
    List<List<Object>> rows = server.rows(table, "SELECT * FROM " + table);
    assertThat(rows).hasSize(2);
    assertThat(rows.get(1)).isEqualTo(rows.get(0)).doesNotContainNull();
  }

  @Test
  void aRowLargerThanADatagramIsABadRow() {
    List<BadRow> bad = new ArrayList<>();
    try (QwpServer server =
        QwpServer.start(s -> s.udp(true).udpCommitInterval(Duration.ofMillis(20)))) {
      WriteSpec<Consumer<RowWriter>> spec =
          Fields.spec(server.udpUrl(), table, "v VARCHAR")
              .exactlyOnce(false)
              .badRowHandler(bad::add)
              .build();
      try (SenderWriter<Consumer<RowWriter>> writer =
          new SenderWriter<>(spec, "a", WriteListener.NONE)) {
        writer.write(row -> row.putString(0, "x".repeat(5000)));
        writer.write(row -> row.putString(0, "small"));
        writer.commit();
      }
      await().until(() -> server.count(table) == 1);
    }
    assertThat(bad).singleElement().extracting(BadRow::json).asString().contains("x".repeat(5000));
  }

  private SenderWriter<Event> journalled(Path journal, BadRowPolicy policy) {
    return new SenderWriter<>(
        Event.spec(QwpServer.shared().url() + "sf_dir=" + journal + ";", table)
            .exactlyOnce(false)
            .badRows(policy)
            .deadLetterTable(table + "_letters")
            .build(),
        "a",
        WriteListener.NONE);
  }

  /** Only the server can refuse the event 700, as the notes become numbers after the start. */
  private void writeWithARejectedRow(SenderWriter<Event> writer) {
    QwpServer.shared().execute("ALTER TABLE " + table + " ALTER COLUMN note TYPE INT");
    QwpServer.shared().awaitApplied(table);
    for (long id = 0; id < 1000; id++) {
      writer.write(id == 700 ? new Event(id, "key0", "no number") : Event.of(id));
    }
    writer.commit();
  }

  @Test
  void aRowThatTheServerRejectsBecomesADeadLetterBeforeTheCommitReturns(@TempDir Path journal) {
    try (SenderWriter<Event> writer = journalled(journal, BadRowPolicy.DEAD_LETTER)) {
      writeWithARejectedRow(writer);
    }

    String letters = table + "_letters";
    assertThat(QwpServer.shared().count(table)).isEqualTo(999);
    assertThat(QwpServer.shared().rows(letters, "SELECT row_json FROM " + letters))
        .containsExactly(
            List.of(
                "{\"id\":700,\"k\":\"key0\",\"note\":\"no number\",\"ts\":\"2023-11-14T22:13:20Z\"}"));
  }

  @Test
  void byDefaultItFailsTheWriterAndStaysInTheJournalWithItsNeighbours(@TempDir Path journal) {
    assertThatThrownBy(
            () -> {
              try (SenderWriter<Event> writer = journalled(journal, BadRowPolicy.FAIL)) {
                writeWithARejectedRow(writer);
              }
            })
        .isInstanceOf(BadRowException.class)
        .hasMessageContainingAll("the server rejected it", "'bad rows'");
    QwpServer.shared().execute("ALTER TABLE " + table + " ALTER COLUMN note TYPE VARCHAR");
    QwpServer.shared().awaitApplied(table);

    // The new rows continue the symbols that the journal has recovered.
    try (SenderWriter<Event> writer = journalled(journal, BadRowPolicy.FAIL)) {
      for (long id = 1006; id >= 1000; id--) {
        writer.write(Event.of(id));
      }
      writer.commit();
    }

    Stored.assertExact(QwpServer.shared(), table, 1007);
  }

  @Test
  void aLargeDictionaryStartsAfreshWithEveryRowKeepingItsSymbol(@TempDir Path journal) {
    String padding = "x".repeat(1000);
    try (SenderWriter<Event> writer = journalled(journal, BadRowPolicy.FAIL)) {
      for (long id = 0; id < 10_000; id++) {
        writer.write(new Event(id, padding + id, padding + id));
      }
      writer.commit();
    }

    assertThat(QwpServer.shared().rows(table, "SELECT count() FROM " + table + " WHERE k = note"))
        .containsExactly(List.of(10_000L));
  }
}
