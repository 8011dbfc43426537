package io.qwp.client.table.write.internal;

import static io.qwp.client.table.write.internal.Stored.assertExact;
import static io.qwp.client.table.write.internal.Stored.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BundleWriterITCase {
  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("bundle");

  private static BundleWriter<Event> open(WriteSpec.Builder<Event> spec) {
    return new BundleWriter<>(spec.build(), WriteListener.NONE);
  }

  private static void write(BundleWriter<Event> writer, long fromId, long toId) {
    LongStream.range(fromId, toId).mapToObj(Event::of).forEach(writer::write);
  }

  @Test
  void aRolledBackBundleLeavesNothingAndTheWriterGoesOn() {
    try (BundleWriter<Event> writer = open(Event.spec(server.url(), table))) {
      write(writer, 1000, 100_000);
      await().until(() -> server.stats().uncommittedRows(table) > 0);
      writer.rollBack();
      write(writer, 0, 1000);
      writer.commit();
      write(writer, 1000, 2000);
    }
    assertExact(server, table, 1000);
  }

  @Test
  void aCommitOutlastsALostReply() {
    try (FaultProxy proxy = FaultProxy.to(server);
        BundleWriter<Event> writer = open(Event.spec(proxy.url(), table))) {
      write(writer, 0, 1000);
      CompletableFuture<Void> dropped = proxy.dropNextCommitReply();
      writer.commit();
      assertThat(dropped).isDone();
    }
    assertExact(server, table, 1000);
  }

  @Test
  void givenIdsAndTimesMakeARebundledRetryStoreNothingTwice() {
    WriteSpec.Builder<Event> spec =
        WriteSpec.builder(
                QwpConfig.parse(server.url()),
                Fields.<Event>of("k VARCHAR", (e, row) -> row.putString(0, "same")))
            .table(table)
            .repeatsRows(true);
    for (int bundleSize : new int[] {10, 3}) {
      try (BundleWriter<Event> writer = open(spec)) {
        for (int id = 0; id < 30; id++) {
          writer.write(Event.of(id), id, Event.MICROS, Event.MICROS);
          if ((id + 1) % bundleSize == 0) {
            writer.commit();
          }
        }
      }
    }
    assertThat(server.count(table)).isEqualTo(30);
  }

  @Test
  void aHugeBundleCommitsInPartsRatherThanFillTheHeap() {
    String note = "n".repeat(100_000);
    try (BundleWriter<Event> writer = open(Event.spec(server.url(), table).exactlyOnce(false))) {
      for (int id = 0; id < 350; id++) {
        writer.write(new Event(id, "key" + id % 7, note));
        assertThat(writer.pendingBytes()).isLessThan(BundleWriter.MAX_PENDING_BYTES + (2 << 20));
      }
      writer.commit();
    }
    assertExact(server, table, 350);
  }

  @Test
  void aSelectorSpreadsRowsOverTablesInAnySpellingAndABadNameIsABadRow() {
    List<BadRow> bad = new ArrayList<>();
    WriteSpec.Builder<Event> spec =
        Event.spec(server.url(), table)
            .selector(event -> event.note().isEmpty() ? null : event.note())
            .primaryKey(List.of("k", "ts"))
            .badRowHandler(bad::add);
    String other = table + "_other";
    try (BundleWriter<Event> writer = open(spec)) {
      writer.write(new Event(1, "a", other));
      writer.write(new Event(2, "a", " " + other.toUpperCase(Locale.ROOT)));
      writer.write(new Event(3, "a", other));
      writer.write(new Event(4, "a", ""));
      writer.write(new Event(5, "a", "x'; DROP TABLE " + table));
      writer.commit();
    }
    assertThat(Stored.column(server, other, "SELECT id FROM " + other)).containsExactly(3L);
    assertThat(Stored.column(server, table, "SELECT id FROM " + table)).containsExactly(4L);
    assertThat(bad)
        .singleElement()
        .extracting(BadRow::reason)
        .asString()
        .contains("may not contain");
  }

  @Test
  void aTableWhoseBufferWasFreedTakesRowsAgain() {
    int tables = 70;
    try (BundleWriter<Event> writer =
        open(
            Event.spec(server.url(), table).selector(event -> table + "_" + event.id() % tables))) {
      write(writer, 0, tables);
      writer.commit();
      write(writer, tables, tables + 1);
      writer.commit();
      write(writer, tables + 1, tables + 2);
      writer.commit();
    }
    assertThat(LongStream.range(0, 3).map(i -> server.count(table + "_" + i)))
        .containsExactly(2L, 2L, 1L);
  }

  @Test
  void aLargeDictionaryStartsAgainOnANewConnectionWithEveryRowsOwnSymbol() {
    String padding = "s".repeat(200);
    try (BundleWriter<Event> writer = open(Event.spec(server.url(), table))) {
      for (int id = 0; id < 25_000; id++) {
        writer.write(new Event(id, padding + id, ""));
        if (id % 23_000 == 500) {
          writer.commit();
        }
      }
      writer.commit();
    }
    assertThat(
            server.rows(
                table,
                "SELECT count() FROM %s WHERE k = concat('%s', id)".formatted(table, padding)))
        .containsExactly(List.of(25_000L));
    assertThat(server.stats().commits(table)).isEqualTo(4);
  }
}
