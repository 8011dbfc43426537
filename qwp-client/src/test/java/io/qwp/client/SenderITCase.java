package io.qwp.client;

import static java.time.temporal.ChronoUnit.MICROS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.qwp.client.codec.DecodedRows;
import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.Row;
import io.qwp.client.codec.TestValues;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.error.TransactionTooLargeException;
import io.qwp.client.types.QwpType;
import io.qwp.server.settings.Profile;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sender against a server with the real engine, whose SQL is the witness. */
class SenderITCase {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Set<QwpType> NEVER_NULL =
      EnumSet.of(QwpType.BOOLEAN, QwpType.BYTE, QwpType.SHORT, QwpType.CHAR);

  private final QwpServer server = QwpServer.shared(Profile.ROLLBACK);
  private final String table = QwpServer.uniqueTable("sender");

  @ParameterizedTest
  @ValueSource(strings = {"", "gorilla=off;delta_symbols=off;max_frame_bytes=4k;"})
  void everyTypeIsStoredAndWhatIsReadCanBeWrittenBack(String keys) {
    Random random = new Random(1);
    List<Map<String, Object>> written = new ArrayList<>();
    try (QwpSender sender = QwpSender.fromConfig(server.url() + keys)) {
      for (int i = 0; i < 200; i++) {
        Map<String, Object> row = new HashMap<>();
        sender.table(table);
        for (QwpType type : EnumSet.complementOf(EnumSet.of(QwpType.LONG_ARRAY))) {
          if (NEVER_NULL.contains(type) || random.nextInt(4) > 0) {
            Object value = TestValues.random(type, random);
            sender.column("c_" + type, type, value);
            row.put("c_" + type, DecodedRows.comparable(value));
          }
        }
        sender.at(i, MICROS);
        row.put("timestamp", Instant.EPOCH.plus(i, MICROS));
        written.add(row);
      }
    }
    assertThat(read(table)).isEqualTo(written);

    copy(table, table + "_copy");
    assertThat(read(table + "_copy")).isEqualTo(written);
  }

  @Test
  void aTableThatAWholeSecondCreatedKeepsTheNanosecondsOfLaterRows() {
    try (QwpSender sender = QwpSender.fromConfig(server.url())) {
      sender.table(table).at(Instant.parse("2024-01-01T00:00:00Z"));
      sender.flush();
      sender.table(table).at(Instant.parse("2024-01-01T00:00:00.123456789Z"));
    }

    assertThat(server.rows(table, "SELECT timestamp FROM " + table))
        .containsExactly(
            List.of("2024-01-01T00:00:00.000000000Z"), List.of("2024-01-01T00:00:00.123456789Z"));
  }

  @Test
  void aRowWithNoColumnsIsStoredAtTheServersTime() {
    try (QwpSender sender = QwpSender.fromConfig(server.url())) {
      sender.table(table).symbol("s", null).atNow();
    }
    assertThat(server.count(table)).isOne();
  }

  @Test
  void theServersRefusalOfALongArrayReachesTheCaller() {
    QwpSender sender = QwpSender.fromConfig(server.url());
    sender.table(table).longArrayColumn("a", new long[] {1}).atNow();

    assertThatExceptionOfType(FrameRejectedException.class)
        .isThrownBy(sender::close)
        .satisfies(e -> assertThat(e.status()).isEqualTo(ServerStatus.SCHEMA_MISMATCH));
  }

  @Test
  void aStrictTransactionStoresOnlyWhatAFlushCommits() {
    try (QwpSender sender =
        QwpSender.fromConfig(server.url() + "transaction=strict;flush_wait=ack;")) {
      write(sender, 0, 2500);
      sender.rollback();
      write(sender, 5000, 7500);
      assertThat(server.count(table)).isZero();
      sender.flush();
      write(sender, 10_000, 12_500);
    }

    assertThat(summary()).containsExactly(2500L, 2500L, 5000L, 7499L);
  }

  @Test
  void theLargestStrictTransactionIsNotSplitAndDurableAcknowledgementsArrive() {
    try (QwpServer capped =
            QwpServer.start(
                settings -> settings.maxUncommittedRows(100).rollback(true).durableAcks(true));
        QwpSender sender =
            QwpSender.fromConfig(
                capped.url()
                    + "transaction=strict;auto_flush_rows=1;flush_wait=durable;ack_timeout_ms=60000;")) {
      assertThatExceptionOfType(TransactionTooLargeException.class)
          .isThrownBy(() -> write(sender, 0, 100));
      sender.rollback();
      write(sender, 1000, 1099);
      sender.flush();

      assertThat(capped.count(table)).isEqualTo(99);
      assertThat(capped.stats().commits(table)).isOne();
    }
  }

  @Test
  void aLostCommitReplyIsReplayedAndDeduplicationMakesItExact() {
    server.execute(
        "CREATE TABLE "
            + table
            + " (id LONG, s SYMBOL, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts, id)");
    try (FaultProxy proxy = FaultProxy.to(server);
        QwpSender sender = QwpSender.fromConfig(proxy.url())) {
      write(sender, 0, 3000);
      sender.flush();
      sender.drain(PATIENCE);
      CompletableFuture<Void> dropped = proxy.dropNextCommitReply();
      write(sender, 3000, 10_000);
      sender.flush();
      sender.drain(PATIENCE);

      assertThat(dropped).succeedsWithin(PATIENCE);
    }

    assertThat(summary()).containsExactly(10_000L, 10_000L, 0L, 9999L);
    assertThat(
            server.queryLong(
                "SELECT count() FROM " + table + " WHERE s::VARCHAR = concat('s', id % 50)"))
        .isEqualTo(10_000);
  }

  private void write(QwpSender sender, long from, long to) {
    for (long id = from; id < to; id++) {
      sender.table(table).longColumn("id", id).symbol("s", "s" + id % 50).at(id, MICROS);
    }
  }

  private List<Object> summary() {
    return server
        .rows(table, "SELECT count(), count_distinct(id), min(id), max(id) FROM " + table)
        .get(0);
  }

  private List<Map<String, Object>> read(String name) {
    server.awaitApplied(name);
    List<Map<String, Object>> rows = new ArrayList<>();
    try (QwpQueryClient client = QwpQueryClient.fromConfig(server.url());
        QueryResult result = client.query("SELECT * FROM " + name)) {
      for (Row row : result) {
        Map<String, Object> values = new HashMap<>();
        for (ResultColumn column : result.columns()) {
          if (!row.isNull(column.name())) {
            values.put(column.name(), DecodedRows.comparable(row.getObject(column.name())));
          }
        }
        rows.add(values);
      }
    }
    return rows;
  }

  private void copy(String from, String to) {
    try (QwpQueryClient client = QwpQueryClient.fromConfig(server.url());
        QueryResult result = client.query("SELECT * FROM " + from);
        QwpSender sender = QwpSender.fromConfig(server.url())) {
      for (Row row : result) {
        sender.table(to);
        for (ResultColumn column : result.columns()) {
          if (!column.name().equals("timestamp")) {
            sender.column(column.name(), column.type(), row.getObject(column.name()));
          }
        }
        sender.at(row.getLong("timestamp"), ChronoUnit.MICROS);
      }
    }
  }
}
