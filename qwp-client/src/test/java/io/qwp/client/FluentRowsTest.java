package io.qwp.client;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.NANOS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.entry;

import io.qwp.client.codec.DecodedRows;
import io.qwp.client.codec.TestValues;
import io.qwp.client.error.RowException;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.client.types.LongArray;
import io.qwp.client.types.QwpType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FluentRowsTest extends SenderTestBase {
  private static final UUID ID = UUID.fromString("00112233-4455-6677-8899-aabbccddeeff");

  @AutoClose private final QwpSender sender = sender("max_name_len=20;");

  @Test
  void eachSetterSendsTheTypeOfItsJavaWidth() {
    byte[] bytes = {1, 2};
    sender
        .table("t")
        .symbol("SYMBOL", "é")
        .stringColumn("VARCHAR", "")
        .charColumn("CHAR", 'c')
        .booleanColumn("BOOLEAN", true)
        .byteColumn("BYTE", (byte) -1)
        .shortColumn("SHORT", (short) -2)
        .intColumn("INT", -3)
        .longColumn("LONG", -4)
        .floatColumn("FLOAT", 0.5f)
        .doubleColumn("DOUBLE", 0.1)
        .timestampColumn("TIMESTAMP", -1, MILLIS)
        .timestampColumn("TIMESTAMP_NANOS", 7, NANOS)
        .dateColumn("DATE", 8)
        .binaryColumn("BINARY", bytes)
        .uuidColumn("UUID", ID)
        .long256Column("LONG256", 1, 2, 3, 4)
        .ipv4Column("IPV4", "10.0.0.1")
        .geoHashColumn("GEOHASH", "u33d")
        .decimal64Column("DECIMAL64", 150, 2)
        .decimal128Column("DECIMAL128", "-123.45")
        .decimal256Column("DECIMAL256", new BigDecimal("1E+70"))
        .doubleArrayColumn("DOUBLE_ARRAY", new double[][] {{1, 2}, {3, 4}})
        .longArrayColumn("LONG_ARRAY", new long[] {5})
        .atNow();
    bytes[0] = 9;

    assertThat(stored().get(0).values())
        .containsExactly(
            "é",
            "",
            'c',
            true,
            (byte) -1,
            (short) -2,
            -3,
            -4L,
            0.5f,
            0.1,
            Instant.ofEpochMilli(-1),
            Instant.ofEpochSecond(0, 7),
            Instant.ofEpochMilli(8),
            "0102",
            ID,
            new Long256(1, 2, 3, 4),
            "10.0.0.1",
            new GeoHash(0xD0C6C, 20),
            new BigDecimal("1.50"),
            new BigDecimal("-123.45"),
            new BigDecimal(BigInteger.TEN.pow(70)),
            new DoubleArray(new int[] {2, 2}, new double[] {1, 2, 3, 4}),
            LongArray.of(new long[] {5}));
    assertThat(server.columnTypes())
        .hasSize(QwpType.values().length)
        .allSatisfy((name, type) -> assertThat(type).isEqualTo(name));
  }

  @Test
  void anyValueOfAResultCanBeWrittenBack() {
    Random random = new Random(1);
    List<Map<String, Object>> written = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      Map<String, Object> row = new HashMap<>();
      sender.table("t");
      for (QwpType type : QwpType.values()) {
        Object value = TestValues.random(type, random);
        sender.column(type.name(), type, value);
        row.put(type.name(), DecodedRows.comparable(value));
      }
      sender.atNow();
      written.add(row);
    }

    assertThat(stored()).isEqualTo(written);
  }

  @Test
  void timestampUnitsMixInOneBatchWithoutLosingDigits() {
    sender.table("t").at(1, TimeUnit.MILLISECONDS);
    sender.table("t").at(Instant.parse("1970-01-01T00:00:01.123456789Z"));
    sender.table("t").at(3, MICROS);
    assertThat(stored())
        .map(row -> row.get(""))
        .containsExactly(
            Instant.ofEpochMilli(1),
            Instant.ofEpochSecond(1, 123456789),
            Instant.ofEpochSecond(0, 3000));

    sender.table("t").at(253_402_300_799_999_999L, MICROS);
    flushAndDrain(sender);
    assertThat(server.columnTypes()).containsEntry("", "TIMESTAMP");
  }

  @Test
  void theTypeOfAnInstantDoesNotDependOnItsDigits() {
    Instant whole = Instant.ofEpochSecond(1);
    sender
        .table("t")
        .timestampColumn("any", whole)
        .column("micros", QwpType.TIMESTAMP, whole)
        .at(whole);
    assertRefused(
        "micros", "truncate", row -> row.column("micros", QwpType.TIMESTAMP, whole.plusNanos(1)));
    flushAndDrain(sender);

    assertThat(server.columnTypes())
        .isEqualTo(Map.of("any", "TIMESTAMP_NANOS", "micros", "TIMESTAMP", "", "TIMESTAMP_NANOS"));
  }

  @Test
  void aDesignatedTimestampThatTheServerWouldRefuseIsNeverSent() {
    Instant tooLate = Instant.parse("2262-01-01T00:00:00Z");
    assertRefused("", "1970 to 2261", row -> row.at(Instant.EPOCH.minusNanos(1)));
    assertRefused("", "1970 to 2261", row -> row.at(tooLate));
    assertRefused("", "1970 to 2261", row -> row.at(Long.MIN_VALUE, NANOS));
    assertRefused("", "1970 to 9999", row -> row.at(253_402_300_800L, TimeUnit.SECONDS));
    assertRefused(
        "", "count of microseconds", row -> row.at(Instant.parse("9999-01-01T00:00:00Z")));
    sender.table("t").at(Instant.EPOCH);
    sender.table("t").at(tooLate.minusNanos(1));

    assertThat(stored())
        .map(row -> row.get(""))
        .containsExactly(Instant.EPOCH, tooLate.minusNanos(1));
  }

  @Test
  void everySpellingOfAValueGivesTheSameRow() {
    byte[] bigEndian = HexFormat.of().parseHex(ID.toString().replace("-", ""));
    sender
        .table("t")
        .uuidColumn("u", ID)
        .long256Column("l", BigInteger.valueOf(255))
        .ipv4Column("i", 0xC0A80102)
        .geoHashColumn("g", 0xD0C6C, 20)
        .atNow();
    sender
        .table("t")
        .uuidColumn("u", " 00112233-4455-6677-8899-AABBCCDDEEFF ")
        .long256Column("l", "0xFF")
        .ipv4Column("i", "192.168.1.2")
        .geoHashColumn("g", "U33D")
        .atNow();
    sender
        .table("t")
        .uuidColumn("u", bigEndian)
        .long256Column("l", 255, 0, 0, 0)
        .column("i", QwpType.IPV4, 0xC0A80102L)
        .geoHashColumn("g", new GeoHash(0xD0C6C, 20))
        .atNow();
    sender
        .table("t")
        .uuidColumn("u", 0x0011223344556677L, 0x8899AABBCCDDEEFFL)
        .long256Column("l", Long256.parse("ff"))
        .ipv4Column("i", "192.168.1.2")
        .geoHashColumn("g", "u33d")
        .atNow();

    assertThat(stored())
        .hasSize(4)
        .containsOnly(
            Map.of(
                "u",
                ID,
                "l",
                new Long256(255, 0, 0, 0),
                "i",
                "192.168.1.2",
                "g",
                GeoHash.parse("u33d")));
  }

  @Test
  void nullsAndReservedValuesAreNullAndARowOfThemIsARow() {
    sender
        .table("t")
        .symbol("s", null)
        .stringColumn("v", null)
        .uuidColumn("u", (UUID) null)
        .intColumn("i", Integer.MIN_VALUE)
        .longColumn("l", Long.MIN_VALUE)
        .dateColumn("d", Long.MIN_VALUE)
        .ipv4Column("a", "0.0.0.0")
        .atNow();

    assertThat(stored()).containsExactly(Map.of());
    assertThat(server.columnTypes()).isEmpty();
  }

  @Test
  void namesIgnoreCaseAndKeepTheirFirstSpellingAndTheFirstValueWins() {
    sender
        .table("T")
        .longColumn("Price", 1)
        .longColumn("PRICE", 2)
        .symbol("s", "a")
        .symbol("S", "b")
        .atNow();
    sender.table("t").symbol("s", "a").longColumn("price", 3).atNow();

    assertThat(stored())
        .containsExactly(Map.of("Price", 1L, "s", "a"), Map.of("Price", 3L, "s", "a"));
    assertThat(server.frames())
        .singleElement()
        .satisfies(
            frame -> {
              assertThat(frame.tableCount()).isOne();
              assertThat(frame.symbolEnd()).isOne();
            });
  }

  @Test
  void theFirstDecimalOfEachBatchFixesTheScale() {
    for (String text : List.of("0.01", "1.500", "1e3", ".5", "5.", "-2.5E-1")) {
      sender.table("t").decimal64Column("d", text).atNow();
    }
    assertRefused("d", "rounded", row -> row.decimal64Column("d", "1.005"));
    sender.flush();
    sender.table("t").decimal64Column("d", "1.005").atNow();

    assertThat(stored())
        .map(row -> row.get("d").toString())
        .containsExactly("0.01", "1.50", "1000.00", "0.50", "5.00", "-0.25", "1.005");
  }

  @Test
  void aRefusedValueNamesItsCauseAndLeaksNothingIntoOtherRows() {
    sender
        .table("t")
        .longColumn("id", 1)
        .geoHashColumn("g", "u33d")
        .doubleArrayColumn("a", new double[] {1})
        .atNow();
    assertRefused("id", "staged as LONG", row -> row.doubleColumn("id", 1));
    assertRefused("x", "overflows", row -> row.timestampColumn("x", Long.MAX_VALUE, MILLIS));
    assertRefused("x", "outside the range", row -> row.timestampColumn("x", Instant.MAX));
    assertRefused(
        "x", "truncate", row -> row.column("x", QwpType.DATE, Instant.ofEpochSecond(0, 1)));
    assertRefused("", "overflows", row -> row.at(Long.MAX_VALUE, MILLIS));
    assertRefused("", "1970 to 9999", row -> row.at(-1, MICROS));
    assertRefused("", "1970 to 9999", row -> row.at(1_700_000_000_000_000_000L, MICROS));
    assertRefused("x", "surrogate", row -> row.stringColumn("x", "\uD800"));
    assertRefused("x", "not a UUID", row -> row.uuidColumn("x", "1-2-3-4-5"));
    assertRefused("x", "16 bytes", row -> row.uuidColumn("x", new byte[15]));
    assertRefused("x", "2^256", row -> row.long256Column("x", BigInteger.ONE.negate()));
    assertRefused("x", "not an IPv4", row -> row.ipv4Column("x", "1.2.3.256"));
    assertRefused("g", "have 20 bits", row -> row.geoHashColumn("g", "u33"));
    assertRefused("x", "does not fit", row -> row.geoHashColumn("x", 32, 5));
    assertRefused("x", "between -128 and 127", row -> row.column("x", QwpType.BYTE, 128));
    for (String text : List.of(".", "+", ".e1", "NaN", "Infinity", "1e1025", "1e-1025", "1,5")) {
      assertRefused("x", "not a decimal", row -> row.decimal256Column("x", text));
    }
    assertRefused("x", "needs 19 digits", row -> row.decimal64Column("x", "1e18"));
    assertRefused("x", "digits", row -> row.decimal256Column("x", new BigDecimal("1e2000000000")));
    assertRefused(
        "x", "rounded", row -> row.decimal256Column("x", new BigDecimal("1e-2000000000")));
    assertRefused("x", "0 to 76", row -> row.decimal64Column("x", 1, 77));
    assertRefused(
        "x", "rectangular", row -> row.doubleArrayColumn("x", new double[][] {{1}, {1, 2}}));
    assertRefused(
        "x",
        "1 to 32",
        row -> row.column("x", QwpType.DOUBLE_ARRAY, Array.newInstance(double.class, new int[33])));
    assertRefused(
        "a", "have 1 dimensions", row -> row.doubleArrayColumn("a", new double[][] {{1}}));
    for (String name : List.of("a.b", "a-b", "a?b", "a\nb", "a\uFEFF")) {
      assertRefused(name, "may not contain", row -> row.longColumn(name, 1));
    }
    assertRefused("", "may not be empty", row -> row.timestampColumn("", 1, MICROS));
    assertRefused("é".repeat(11), "max_name_len", row -> row.longColumn("é".repeat(11), 1));
    sender.table("t").longColumn("id", 2).atNow();

    assertThat(stored()).hasSize(2).last().isEqualTo(Map.of("id", 2L));
    assertThat(server.columnTypes()).containsOnlyKeys("id", "g", "a");
    assertThat(server.frames().get(0).symbolEnd()).isZero();
  }

  @Test
  void aValueWithNoUnitCannotPassForTheTimeOfARow() {
    long millis = 1_700_000_000_000L;
    assertRefused(
        "timestamp", "at(value, unit)", row -> row.longColumn("timestamp", millis).atNow());
    assertRefused("TimeStamp", "no time unit", row -> row.doubleColumn("TimeStamp", 1.7e9).atNow());
    TableWriter<Long> writer =
        sender.writer("t", RowSchema.<Long>builder().longColumn("timestamp", time -> time).build());
    assertThatExceptionOfType(RowException.class).isThrownBy(() -> writer.write(millis));

    // The server knows that this row's time is elsewhere, and refuses the row if the names clash.
    sender.table("t").longColumn("timestamp", millis).at(1, MICROS);
    sender.table("t").longColumn("id", 1).atNow();

    assertThat(stored()).hasSize(2);
  }

  @Test
  void refusesTableNamesThatTheServerWould() {
    for (String name : List.of("", " t", "t.", "a..b", "a/b", "t".repeat(21))) {
      assertThatExceptionOfType(RowException.class)
          .isThrownBy(() -> sender.table(name))
          .withMessageContaining("table name");
    }
    sender.table("a.b-c d").atNow();
    flushAndDrain(sender);

    assertThat(server.rows("a.b-c d")).hasSize(1);
  }

  @Test
  void cancelRowDropsOneRowAndResetDropsAll() {
    write(sender, 0, 1);
    sender.table("t").symbol("s", "dropped").atNow();
    sender.reset();
    write(sender, 1, 2);
    sender.table("t").longColumn("id", 99).cancelRow();
    assertNoRowIsOpen();
    sender.table("t").symbol("s", "kept").atNow();

    assertThat(stored())
        .hasSize(2)
        .first()
        .satisfies(row -> assertThat(row).contains(entry("id", 1L)));
    assertThat(stored().get(1)).isEqualTo(Map.of("s", "kept"));
    assertThat(server.frames().get(0).symbolEnd()).isOne();
  }

  @Test
  void anUnfinishedRowIsNeverDroppedOrSentUnnoticed() {
    sender.table("t").longColumn("id", 1);
    assertThatIllegalStateException().isThrownBy(sender::flush).withMessageContaining("unfinished");
    assertThatIllegalStateException()
        .isThrownBy(() -> sender.table("t"))
        .withMessageContaining("discarded");
    write(sender, 2, 3);
    flushAndDrain(sender);

    assertThat(server.ids()).containsExactly(2L);
  }

  @Test
  void aColumnMayChangeItsTypeBetweenBatches() {
    sender.table("t").longColumn("v", 1).atNow();
    sender.flush();
    sender.table("t").doubleColumn("v", 1.5).atNow();

    assertThat(stored()).containsExactly(Map.of("v", 1L), Map.of("v", 1.5));
  }

  private void assertRefused(String column, String cause, Consumer<QwpSender> setter) {
    sender.table("t").symbol("leaked", "leaked").timestampColumn("when", 1, MICROS);
    assertThatExceptionOfType(RowException.class)
        .isThrownBy(() -> setter.accept(sender))
        .withMessageContaining(cause)
        .satisfies(
            e -> assertThat(e.table()).isEqualTo("t"),
            e -> assertThat(e.column()).contains(column));
    assertNoRowIsOpen();
  }

  private void assertNoRowIsOpen() {
    assertThatIllegalStateException()
        .isThrownBy(() -> sender.longColumn("id", 1))
        .withMessage("table name must be set before adding columns");
  }

  private List<Map<String, Object>> stored() {
    flushAndDrain(sender);
    return server.rows("t");
  }
}
