package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Records and POJOs go in and come out with no mapping code. */
class RecordsITCase {
  private static final Instant TIME = Instant.parse("2026-03-01T10:00:00.123456789Z");

  enum Side {
    BUY,
    SELL
  }

  record Place(double lat, String city, boolean verified) {}

  record Trade(
      String symbol,
      Side side,
      long tradeId,
      int lot,
      Short venue,
      double price,
      float fee,
      BigDecimal notional,
      UUID account,
      LocalDate settles,
      double[][] book,
      Place geo,
      Instant time) {}

  static class Base {
    long id;
  }

  static final class Reading extends Base {
    String sensorName;
    OffsetDateTime taken;
    Instant received;
    transient Object cache;
  }

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("records");
  @AutoClose private final QwpQueryClient queries = QwpQueryClient.fromConfig(server.url());

  @Test
  void aRecordComesBackAsItWentIn() {
    List<Trade> trades =
        List.of(
            new Trade(
                "ETH",
                Side.SELL,
                1L << 40,
                3,
                (short) 7,
                2615.54,
                0.25f,
                new BigDecimal("1.5").setScale(18),
                new UUID(1, 2),
                LocalDate.of(2026, 3, 3),
                new double[][] {{1, 2, 3}, {4, 5, 6}},
                new Place(52.5, "Berlin", false),
                TIME),
            new Trade(
                null, null, 0, 0, null, 0, 0, null, null, null, null, null, TIME.plusNanos(1)));
    try (QwpSender sender = QwpSender.fromConfig(server.url())) {
      sender.writer(table, Trade.class).writeAll(trades);
    }
    server.awaitApplied(table);

    assertThat(queries.query("SELECT * FROM " + table).toList(Trade.class))
        .usingRecursiveComparison()
        .isEqualTo(trades);
    assertThat(columns()).contains("side SYMBOL", "symbol VARCHAR", "geo_lat DOUBLE");
  }

  @Test
  void aPojoWithTwoTimesMustChooseAndCanUseSnakeCase() {
    Reading reading = new Reading();
    reading.id = 4;
    reading.sensorName = "north";
    reading.taken = TIME.atOffset(ZoneOffset.UTC);
    reading.received = TIME.plusSeconds(5);
    try (QwpSender sender = QwpSender.fromConfig(server.url())) {
      assertThatThrownBy(() -> sender.writer(table, Reading.class))
          .hasMessageContaining("has the times [taken, received]");
      RowSchema<Reading> schema =
          RowSchema.builder(Reading.class).at("taken").symbols("sensorName").snakeCase().build();
      sender.writer(table, schema).write(reading);
    }
    server.awaitApplied(table);

    assertThat(columns())
        .containsExactly(
            "id LONG", "sensor_name SYMBOL", "received TIMESTAMP_NS", "timestamp TIMESTAMP_NS");
    assertThat(queries.query(table).toList(Reading.class))
        .usingRecursiveComparison()
        .isEqualTo(List.of(reading));
  }

  @Test
  void aFieldThatWouldChangeAValueIsAnErrorAndTheClientGoesOn() {
    record Count(int n) {}

    assertThatThrownBy(() -> queries.query("SELECT 3000000000L n").toList(Count.class))
        .hasMessage("column 'n' holds 3000000000, which field 'n' of type int cannot");
    assertThatThrownBy(() -> queries.query("SELECT cast(NULL AS INT) n").toList(Count.class))
        .hasMessageContaining("holds NULL");
    assertThatThrownBy(() -> queries.query("SELECT 1.5 n").toList(Count.class))
        .hasMessageContaining("is DOUBLE and cannot be read into field 'n'");
    assertThatThrownBy(() -> queries.query("SELECT 1 m").toList(Count.class))
        .hasMessageContaining("no column for field 'n'");
    assertThat(queries.query("SELECT count() n FROM long_sequence(2)").toList(Count.class))
        .containsExactly(new Count(2));
  }

  @Test
  void theDesignatedTimestampIsNoGuessAndIsReadBackUnderAnyName() {
    record Event(long id, long timestamp) {}
    record Order(long id, Instant shipped) {}
    record Tally(long count, Instant time) {}
    server.execute(
        "CREATE TABLE %s (id LONG, shipped TIMESTAMP_NS, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(table));
    try (QwpSender sender = QwpSender.fromConfig(server.url())) {
      assertThatThrownBy(() -> sender.writer(table, Event.class))
          .hasMessageContaining("at(\"timestamp\", ChronoUnit.MILLIS)");
      sender
          .writer(table, RowSchema.builder(Order.class).atNow().build())
          .write(new Order(1, TIME));
    }
    server.awaitApplied(table);

    assertThat(queries.query(table).toList(Order.class)).containsExactly(new Order(1, TIME));
    assertThat(queries.query("SELECT count(), shipped FROM " + table).toList(Tally.class))
        .containsExactly(new Tally(1, TIME));
    assertThatThrownBy(
            () -> queries.query("SELECT id count, shipped, ts FROM " + table).toList(Tally.class))
        .hasMessageContaining("no column for field 'time'");
  }

  @Test
  void aFieldWithNoColumnTypeIsNamed() {
    record Local(LocalDateTime when) {}
    record Chain(long id, Chain next) {}

    assertThatThrownBy(() -> RowSchema.builder(Local.class)).hasMessageContaining("an Instant");
    assertThatThrownBy(() -> RowSchema.builder(Chain.class)).hasMessageContaining("'next_next'");
  }

  @Test
  void namesMayBeAnyCharSequenceAndAreCopied() {
    StringBuilder name = new StringBuilder(table);
    try (QwpSender sender = QwpSender.fromConfig(server.url())) {
      sender.table(name);
      sender.longColumn(name.replace(0, name.length(), "a"), 1);
      sender.symbol(name.replace(0, 1, "b"), "x").atNow();
    }

    assertThat(server.rows(table, "SELECT a, b FROM " + table)).containsExactly(List.of(1L, "x"));
  }

  private List<String> columns() {
    return server.query("SHOW COLUMNS FROM " + table).stream()
        .map(column -> column.get(0) + " " + column.get(1))
        .toList();
  }
}
