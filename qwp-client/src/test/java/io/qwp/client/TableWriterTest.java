package io.qwp.client;

import static java.time.temporal.ChronoUnit.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.codec.DecodedRows;
import io.qwp.client.codec.TestValues;
import io.qwp.client.error.RowException;
import io.qwp.client.error.SenderException;
import io.qwp.client.error.TransactionTooLargeException;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableWriterTest extends SenderTestBase {
  private record Trade(String symbol, double price, boolean buy, int lots, Instant time) {}

  private static final RowSchema<Long> IDS =
      RowSchema.<Long>builder().longColumn("id", id -> id).at(id -> id, MILLIS).build();

  private static final RowSchema<Map<String, ?>> MAPS =
      RowSchema.mapBuilder()
          .column("id", QwpType.LONG)
          .decimalColumn("d", QwpType.DECIMAL64, 2)
          .geoHashColumn("g", 20)
          .at("time", MILLIS)
          .build();

  @Test
  void writesObjectsThroughTheirGetters() {
    RowSchema<Trade> schema =
        RowSchema.<Trade>builder()
            .symbol("sym", Trade::symbol)
            .stringColumn("note", Trade::symbol)
            .doubleColumn("price", Trade::price)
            .booleanColumn("buy", Trade::buy)
            .intColumn("lots", Trade::lots)
            .timestampColumn("seen", Trade::lots, MILLIS)
            .at(Trade::time)
            .build();
    Instant time = Instant.ofEpochSecond(5);
    try (QwpSender sender = sender("")) {
      TableWriter<Trade> writer = sender.writer("t", schema);
      writer.write(new Trade("ETH", 1.5, true, 3, time));
      assertThatExceptionOfType(RowException.class)
          .isThrownBy(() -> writer.write(new Trade("BTC", 1, true, 1, null)))
          .withMessageContaining("designated timestamp");
    }

    assertThat(server.rows("t"))
        .containsExactly(
            Map.of(
                "sym",
                "ETH",
                "note",
                "ETH",
                "price",
                1.5,
                "buy",
                true,
                "lots",
                3,
                "seen",
                Instant.ofEpochMilli(3),
                "",
                time));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 23, 24, 25, 300})
  void callsEachGetterOnceAndInOrderHoweverWideTheSchema(int width) {
    AtomicLong calls = new AtomicLong();
    RowSchema.Builder<Long> schema = RowSchema.builder();
    for (int column = 0; column < width; column++) {
      schema.longColumn("c" + column, row -> calls.getAndIncrement());
    }
    try (QwpSender sender = sender("")) {
      sender.writer("t", schema.build()).writeAll(LongStream.range(0, 200).boxed());
    }

    long expected = 0;
    for (Map<String, Object> row : server.rows("t")) {
      for (int column = 0; column < width; column++) {
        assertThat(row.get("c" + column)).isEqualTo(expected++);
      }
    }
    assertThat(expected).isEqualTo(200L * width);
  }

  @Test
  void findsAColumnAgainThatARefusedRowTookAway() {
    try (QwpSender sender = sender("")) {
      sender.table("t").longColumn("other", 0).at(0, MILLIS);
      TableWriter<Long> writer = sender.writer("t", IDS);
      assertThatExceptionOfType(RowException.class).isThrownBy(() -> writer.write(-1L));
      writer.write(7L);
    }

    assertThat(server.rows("t").get(1)).containsEntry("id", 7L);
  }

  @Test
  void findsAColumnAgainThatAnotherTypeHasReplaced() {
    try (QwpSender sender = sender("")) {
      TableWriter<Long> writer = sender.writer("t", IDS);
      writer.write(1L);
      sender.flush();
      sender.table("t").doubleColumn("id", 2).at(2, MILLIS);
      sender.flush();
      writer.write(3L);
    }

    assertThat(server.rows("t")).extracting(row -> row.get("id")).containsExactly(1L, 2.0, 3L);
  }

  @Test
  void coversEveryType() {
    MapSchemaBuilder schema = RowSchema.mapBuilder();
    Map<String, Object> row = new HashMap<>();
    for (QwpType type : QwpType.values()) {
      row.put(type.name(), TestValues.random(type, new Random(1)));
      if (type.isDecimal()) {
        schema.decimalColumn(type.name(), type, 4);
      } else if (type == QwpType.GEOHASH) {
        schema.geoHashColumn(type.name(), 23);
      } else {
        schema.column(type.name(), type);
      }
    }
    try (QwpSender sender = sender("")) {
      sender.writer("t", schema.build()).writeAll(List.of(row, Map.<String, Object>of()));
    }

    row.replaceAll((name, value) -> DecodedRows.comparable(value));
    assertThat(server.rows("t")).containsExactly(row, Map.of());
  }

  @Test
  void theSchemaFixesScaleAndWidth() {
    try (QwpSender sender = sender("")) {
      sender.writer("t", MAPS).write(Map.of("d", 1.5, "g", 0xD0C6C, "time", 1));
    }

    assertThat(server.rows("t"))
        .containsExactly(
            Map.of(
                "d",
                new BigDecimal("1.50"),
                "g",
                GeoHash.parse("u33d"),
                "",
                Instant.ofEpochMilli(1)));
  }

  @Test
  void aBadRowIsNamedAndOnlyTheRowsBeforeItAreStaged() {
    Map<String, Map<String, ?>> badRows =
        Map.of(
            "typo", Map.of("id", 9, "typo", 1, "time", 1),
            "id", Map.of("id", "nine", "time", 1),
            "d", Map.of("id", 9, "d", "1.005", "time", 1),
            "g", Map.of("id", 9, "g", "u33", "time", 1),
            "", Map.of("id", 9));
    try (QwpSender sender = sender("")) {
      TableWriter<Map<String, ?>> writer = sender.writer("t", MAPS);
      Map<String, ?> good = Map.of("id", 1, "time", 1);
      badRows.forEach(
          (column, bad) ->
              assertThatExceptionOfType(RowException.class)
                  .isThrownBy(() -> writer.writeAll(List.of(good, good, bad, good)))
                  .withMessageContainingAll("table 't'", "row 2")
                  .satisfies(
                      e -> assertThat(e.column()).contains(column),
                      e -> assertThat(e.rowIndex()).hasValue(2)));
    }

    assertThat(server.ids()).hasSize(2 * badRows.size()).containsOnly(1L);
  }

  @Test
  void refusesAClashWithTheStagedScaleOrWidth() {
    try (QwpSender sender = sender("")) {
      sender.table("t").decimal64Column("d", "1.234").geoHashColumn("g", "u").atNow();
      TableWriter<Map<String, ?>> writer = sender.writer("t", MAPS);

      assertThatThrownBy(() -> writer.write(Map.of("d", 1, "time", 1)))
          .hasMessageContainingAll("column 'd'", "row 0", "scale 3");
      assertThatThrownBy(() -> writer.write(Map.of("g", "u33d", "time", 1)))
          .hasMessageContainingAll("column 'g'", "5 bits");
    }
  }

  @Test
  void aGetterThatThrowsLeavesNoHalfRow() {
    RowSchema<List<Long>> schema =
        RowSchema.<List<Long>>builder()
            .longColumn("id", row -> row.get(0))
            .longColumn("b", row -> row.get(1))
            .build();
    try (QwpSender sender = sender("")) {
      TableWriter<List<Long>> writer = sender.writer("t", schema);
      assertThatThrownBy(() -> writer.write(List.of(1L)))
          .isInstanceOf(IndexOutOfBoundsException.class);
      writer.write(List.of(2L, 3L));
    }

    assertThat(server.ids()).containsExactly(2L);
  }

  @Test
  void obeysTheSendersTriggersLimitsAndTransaction() {
    server.maxUncommittedRows(8);
    QwpSender sender = sender("transaction=strict;auto_flush_rows=3;");
    TableWriter<Long> writer = sender.writer("t", IDS);

    assertThatExceptionOfType(TransactionTooLargeException.class)
        .isThrownBy(() -> writer.writeAll(LongStream.range(0, 20).boxed()));
    await(() -> server.frames().size() == 2);
    assertThat(server.ids()).isEmpty();
    sender.flush();
    sender.close();

    assertThat(server.ids()).isEqualTo(range(0, 7));
    assertFails(SenderException.Reason.CLOSED, () -> writer.write(1L));
  }

  @Test
  void aSchemaIsCheckedBeforeAnyRow() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RowSchema.mapBuilder().column("a", QwpType.INT).column("A", QwpType.INT))
        .withMessageContaining("twice");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RowSchema.mapBuilder().column("a.b", QwpType.INT))
        .withMessageContaining("may not contain");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RowSchema.mapBuilder().at("a", MILLIS).at("b", MILLIS))
        .withMessageContaining("at most one");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RowSchema.mapBuilder().column("a", QwpType.DECIMAL64))
        .withMessageContaining("decimalColumn");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RowSchema.mapBuilder().decimalColumn("a", QwpType.DECIMAL64, 19))
        .withMessageContaining("0 to 18");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RowSchema.mapBuilder().geoHashColumn("a", 61))
        .withMessageContaining("1 to 60");
    try (QwpSender sender = sender("")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> sender.writer("a/b", IDS))
          .withMessageContaining("table name");
    }
  }
}
