package io.qwp.client.table.write.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.BadRowException;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each case has a column of its own in one table, since a table for each would be slow. */
class ValueChecksITCase {
  private static final String BAD = "a bad row";
  private static final String NULL = "NULL";
  private static final Instant NANOS = Instant.parse("2024-01-01T00:00:00.123456789Z");
  private static final String UUID = "00112233-4455-6677-8899-aabbccddeeff";

  /** What is stored, as text, by default and with lossy values allowed. */
  private record Case(
      String field, String column, ObjIntConsumer<RowWriter> put, String strict, String lossy) {}

  private static Case kept(String field, String column, Object value, String stored) {
    return new Case(field, column, (row, i) -> put(row, i, value), stored, stored);
  }

  private static Case lossy(String field, String column, Object value, String stored) {
    return new Case(field, column, (row, i) -> put(row, i, value), BAD, stored);
  }

  private static Case bad(String field, String column, Object value) {
    return kept(field, column, value, BAD);
  }

  private static Case unscaled(String field, String column, long value, String stored) {
    return new Case(field, column, (row, i) -> row.putUnscaledDecimal(i, value), stored, stored);
  }

  private static final List<Case> CASES =
      List.of(
          kept("LONG", "BYTE", -128L, "-128"),
          bad("LONG", "BYTE", 128L),
          kept("LONG", "SHORT", -32_768L, "-32768"),
          bad("LONG", "SHORT", 32_768L),
          kept("INT", "INT", -1L, "-1"),
          bad("LONG", "INT", 1L << 31),
          lossy("INT", "INT", (long) Integer.MIN_VALUE, NULL),
          kept("INT", "LONG", (long) Integer.MIN_VALUE, "-2147483648"),
          lossy("LONG", "LONG", Long.MIN_VALUE, NULL),
          kept("LONG", "DOUBLE", 1L << 40, "1.099511627776E12"),
          lossy("LONG", "FLOAT", (1L << 24) + 1, "1.6777216E7"),
          lossy("DOUBLE", "DOUBLE", Double.NaN, NULL),
          lossy("DOUBLE", "DOUBLE", Double.NEGATIVE_INFINITY, NULL),
          lossy("FLOAT", "FLOAT", Double.POSITIVE_INFINITY, NULL),
          kept("DECIMAL(10,3)", "DECIMAL(10,3)", new BigDecimal("-0.001"), "-0.001"),
          kept("DECIMAL(10,0)", "DECIMAL(10,3)", new BigDecimal("3E+1"), "30.000"),
          kept("DECIMAL(10,3)", "DECIMAL(10,0)", new BigDecimal("30.000"), "30"),
          lossy("DECIMAL(10,3)", "DECIMAL(10,2)", new BigDecimal("1.005"), "1.01"),
          lossy("DECIMAL(10,3)", "DECIMAL(10,2)", new BigDecimal("1E-999999999"), "0.00"),
          bad("DECIMAL(10,3)", "DECIMAL(4,2)", new BigDecimal("99.995")),
          bad("DECIMAL(10,3)", "DECIMAL(10,3)", new BigDecimal("1E+999999999")),
          unscaled(
              "DECIMAL(18,2)", "DECIMAL(18,2)", -999_999_999_999_999_999L, "-9999999999999999.99"),
          unscaled("DECIMAL(18,2)", "DECIMAL(38,2)", -5, "-0.05"),
          unscaled("DECIMAL(18,2)", "DECIMAL(18,3)", 5, "0.050"),
          unscaled("DECIMAL(18,2)", "DECIMAL(4,2)", 10_000, BAD),
          kept("LONG", "DECIMAL(10,2)", 7L, "7.00"),
          kept("VARCHAR", "DECIMAL(60,1)", " " + "9".repeat(59) + ".5", "9".repeat(59) + ".5"),
          kept("VARCHAR", "STRING", "żółć 😀", "żółć 😀"),
          kept("VARCHAR", "VARCHAR", "", ""),
          kept("VARCHAR", "SYMBOL", "", ""),
          bad("VARCHAR", "VARCHAR", "half \uD83D"),
          kept("BINARY", "BINARY", new byte[0], "[]"),
          kept("VARCHAR", "CHAR", "é", "é"),
          bad("VARCHAR", "CHAR", "ab"),
          kept("VARCHAR", "UUID", UUID, UUID),
          kept("VARCHAR", "UUID", " 00112233445566778899AABBCCDDEEFF ", UUID),
          bad("VARCHAR", "UUID", "1-1-1-1-1"),
          lossy("VARCHAR", "UUID", "80000000-0000-0000-8000-000000000000", NULL),
          kept("VARCHAR", "IPV4", "192.168.1.2", "192.168.1.2"),
          bad("VARCHAR", "IPV4", "192.168.1.256"),
          lossy("VARCHAR", "IPV4", "0.0.0.0", NULL),
          kept("VARCHAR", "GEOHASH(4c)", "U33D", "u33d"),
          bad("VARCHAR", "GEOHASH(4c)", "u33"),
          kept("VARCHAR", "LONG256", "0x1F", "0x1f"),
          kept("TIMESTAMP_NS", "TIMESTAMP_NS", NANOS, "2024-01-01T00:00:00.123456789Z"),
          kept("VARCHAR", "TIMESTAMP", "2024-01-01 01:00+01:00", "2024-01-01T00:00:00.000000Z"),
          bad("VARCHAR", "DATE", "yesterday"),
          lossy("TIMESTAMP_NS", "TIMESTAMP", NANOS, "2024-01-01T00:00:00.123456Z"),
          lossy("TIMESTAMP_NS", "DATE", NANOS, "2024-01-01T00:00:00.123Z"),
          kept(
              "TIMESTAMP",
              "TIMESTAMP",
              Instant.EPOCH.minusNanos(1000),
              "1969-12-31T23:59:59.999999Z"),
          bad("TIMESTAMP", "TIMESTAMP_NS", Instant.parse("2300-01-01T00:00:00Z")),
          bad("TIMESTAMP", "TIMESTAMP", Instant.MAX),
          kept("DOUBLE[]", "DOUBLE[]", new double[] {1.5, RowWriter.NULL_ELEMENT}, "[1.5, null]"),
          lossy("DOUBLE[]", "DOUBLE[]", new double[] {Double.NaN}, "[null]"));

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("values");

  private static void put(RowWriter row, int field, Object value) {
    if (value instanceof Long integer) {
      row.putLong(field, integer);
    } else if (value instanceof Double real) {
      row.putDouble(field, real);
    } else if (value instanceof BigDecimal decimal) {
      row.putDecimal(field, decimal);
    } else if (value instanceof Instant time) {
      row.putInstant(field, time);
    } else if (value instanceof byte[] bytes) {
      row.putBytes(field, bytes, 0, bytes.length);
    } else if (value instanceof double[] array) {
      row.putArray(field, new int[] {array.length}, array);
    } else {
      row.putString(field, (String) value);
    }
  }

  private static String columns(Function<Case, String> type) {
    return IntStream.range(0, CASES.size())
        .mapToObj(i -> "c" + i + " " + type.apply(CASES.get(i)))
        .collect(Collectors.joining(", "));
  }

  /** Writes one row for each case, and gives what became of each. */
  private List<String> outcomes(boolean lossy) {
    server.execute(
        "CREATE TABLE %s (%s, id INT, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(table, columns(Case::column)));
    List<BadRow> badRows = new ArrayList<>();
    WriteSpec<Consumer<RowWriter>> spec =
        Fields.spec(server.url(), table, columns(Case::field) + ", id INT")
            .timestampColumn(WriteSpec.CLOCK)
            .exactlyOnce(false)
            .lossyValues(LossyKind.parse(lossy ? "allow" : "reject"))
            .badRowHandler(badRows::add)
            .build();
    try (BundleWriter<Consumer<RowWriter>> writer = new BundleWriter<>(spec, WriteListener.NONE)) {
      for (int i = 0; i < CASES.size(); i++) {
        int index = i;
        writer.write(
            row -> {
              for (int other = 0; other < CASES.size(); other++) {
                if (other != index && CASES.get(other).column.matches("BYTE|SHORT")) {
                  row.putLong(other, 0);
                }
              }
              CASES.get(index).put.accept(row, index);
              row.putLong(CASES.size(), index);
            });
      }
      writer.commit();
    }
    List<List<Object>> rows = server.rows(table, "SELECT * FROM " + table);
    List<String> outcomes = new ArrayList<>();
    for (int i = 0; i < CASES.size(); i++) {
      long id = i;
      String column = "column 'c" + i + "'";
      boolean refused = badRows.stream().anyMatch(row -> row.reason().contains(column));
      outcomes.add(
          rows.stream()
              .filter(row -> row.get(CASES.size()).equals(id))
              .map(row -> Objects.toString(row.get((int) id), NULL))
              .findFirst()
              .orElse(refused ? BAD : "lost"));
    }
    return outcomes;
  }

  @Test
  void aValueIsKeptExactlyOrItsRowIsBad() {
    assertThat(outcomes(false)).isEqualTo(CASES.stream().map(Case::strict).toList());
  }

  @Test
  void allowedLossyValuesBecomeTheNearestThatFit() {
    assertThat(outcomes(true)).isEqualTo(CASES.stream().map(Case::lossy).toList());
  }

  @Test
  void aNullIsABadRowWhereTheColumnHasNone() {
    for (String type : List.of("BOOLEAN", "BYTE", "SHORT")) {
      assertThatThrownBy(
              () -> Fields.commit(Fields.spec(server.url(), table + type, "v " + type), row -> {}))
          .isInstanceOf(BadRowException.class)
          .hasMessageContainingAll(
              table + type, "'v' (" + type + ") cannot hold NULL", "with 'lossy values'");
    }
  }

  @Test
  void aDesignatedTimestampMustBeThereAndFrom1970() {
    Consumer<RowWriter> early = row -> row.putEpochMicros(0, -1);
    WriteSpec.Builder<Consumer<RowWriter>> spec =
        Fields.spec(server.url(), table, "ts TIMESTAMP, b BOOLEAN");
    Consumer<RowWriter> flag = row -> row.putBoolean(1, true);
    assertThatThrownBy(() -> Fields.commit(spec, flag))
        .hasMessageContainingAll("'ts'", "NULL", "designated");
    assertThatThrownBy(() -> Fields.commit(spec, early.andThen(flag)))
        .hasMessageContainingAll("'ts'", "1969-12-31T23:59:59.999999Z", "before 1970");

    Fields.commit(spec.lossyValues(LossyKind.parse("allow")), early, flag);
    assertThat(server.rows(table, "SELECT year(ts) > 2020, b FROM " + table))
        .containsExactly(List.of(false, false), List.of(true, true));
  }
}
