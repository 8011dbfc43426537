package io.qwp.client.table.scan.internal.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.codec.Row;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.ScanFixture;
import io.qwp.client.table.scan.internal.cursor.RangeCursor;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.Condition.Comparison;
import io.qwp.client.table.scan.internal.query.Condition.Operator;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Checks filters on the real engine against standard SQL, evaluated here over the same rows. */
class FilterITCase extends ScanFixture {
  private static final List<Object> TEXTS =
      List.of(
          "",
          "a",
          "A",
          "ab",
          "null",
          "'",
          "''",
          "a'b",
          "é",
          "😀",
          "a\nb",
          "a\\",
          "%",
          "a_",
          "1",
          " ",
          "' OR 1=1 --");
  private static final List<Object> NUMBERS =
      Stream.of(
              "0",
              "1",
              "-1",
              "0.5",
              "-0.01",
              "1.25",
              "127",
              "-128",
              "257",
              "32767",
              "-32768",
              "65537",
              "2147483647",
              "-2147483647",
              "-2147483648",
              "-2147483649",
              "4294967297",
              "9223372036854775807",
              "-9223372036854775807",
              "-9223372036854775808",
              "1e30",
              "1e-12",
              "1.00000000001")
          .<Object>map(BigDecimal::new)
          .toList();
  private static final List<Object> INSTANTS =
      Stream.of(
              0L,
              1L,
              -1L,
              999L,
              1_000L,
              -1_000L,
              1_001L,
              2_000L,
              1_000_000L,
              -1_000_000L,
              86_400_000_000_000L)
          .<Object>map(nanos -> Instant.EPOCH.plusNanos(nanos))
          .toList();
  private static final String UUID = "aaaaaaaa-2222-3333-4444-555555555555";
  private static final List<String> TEXT_LITERALS =
      TEXTS.stream().map(text -> Sql.literal((String) text)).toList();

  private static final List<Sample> COLUMNS =
      List.of(
          new Sample("bo", "BOOLEAN", List.of("true", "false"), List.of(true, false)),
          new Sample("i8", "BYTE", List.of("0", "1", "-1", "127", "-128"), NUMBERS),
          new Sample("i16", "SHORT", List.of("0", "1", "32767", "-32768"), NUMBERS),
          new Sample("i32", "INT", List.of("0", "1", "-1", "2147483647", "-2147483647"), NUMBERS),
          new Sample(
              "i64",
              "LONG",
              List.of(
                  "0",
                  "1",
                  "-2147483648L",
                  "4294967297",
                  "9223372036854775807",
                  "-9223372036854775807"),
              NUMBERS),
          new Sample("f", "FLOAT", List.of("0.0", "1.0", "-0.01", "1e-12", "1e30"), NUMBERS),
          new Sample(
              "d",
              "DOUBLE",
              List.of("0.0", "-0.0", "1.0", "1e-12", "1.00000000001", "-1e300", "1e308 * 10"),
              NUMBERS),
          new Sample(
              "d4", "DECIMAL(4,2)", List.of("0m", "1.25m", "-0.01m", "99.99m", "-99.99m"), NUMBERS),
          new Sample(
              "d30",
              "DECIMAL(30,4)",
              List.of("0m", "1.25m", "-0.01m", "9223372036854775807m"),
              NUMBERS),
          new Sample("s", "STRING", TEXT_LITERALS, TEXTS),
          new Sample("v", "VARCHAR", TEXT_LITERALS, TEXTS),
          new Sample("sy", "SYMBOL", TEXT_LITERALS, TEXTS),
          new Sample("ix", "SYMBOL INDEX", TEXT_LITERALS, TEXTS),
          new Sample("ch", "CHAR", List.of("'a'", "'é'"), TEXTS),
          new Sample(
              "u",
              "UUID",
              List.of("'" + UUID + "'"),
              List.of(UUID, UUID.replace('a', 'A'), "", "80000000-0000-0000-8000-000000000000")),
          new Sample(
              "ip",
              "IPV4",
              List.of("'10.0.0.1'", "'255.0.0.1'"),
              List.of("10.0.0.1", "010.0.0.1", "255.0.0.1", "0.0.0.0", "x")),
          new Sample("g", "GEOHASH(2c)", List.of("#u3"), List.of("u3", "")),
          new Sample("l256", "LONG256", List.of("'0x01'"), List.of("0x01")),
          new Sample("dt", "DATE", List.of("0", "1", "-1", "86400000"), INSTANTS),
          new Sample("us", "TIMESTAMP", List.of("0", "1", "-1", "2", "1000"), INSTANTS),
          new Sample("ns", "TIMESTAMP_NS", List.of("0", "1", "-1", "1000", "1001"), INSTANTS),
          new Sample("ts", "TIMESTAMP", List.of("0", "1", "2", "1000", "86400000000"), INSTANTS));

  private final Random random = new Random(20_240_229);

  /** A column, the values that it stores, and those that it is compared with. */
  private record Sample(String name, String type, List<String> stored, List<Object> probes) {}

  @Test
  void passesWhatStandardSqlPassesAndNoMoreWhenExact() {
    Scan scan = filledTable();
    List<Row> rows;
    try (QueryResult result = client.query(scan.query(TimeRange.ALL))) {
      rows = result.toList();
    }
    List<Condition> conditions = new ArrayList<>();
    for (Sample column : COLUMNS) {
      conditions.add(new Condition.IsNull(column.name()));
      conditions.add(new Condition.Not(new Condition.IsNull(column.name())));
      for (Object probe : column.probes()) {
        conditions.add(new Comparison(column.name(), Operator.EQUAL, probe));
        conditions.add(new Comparison(column.name(), pick(List.of(Operator.values())), probe));
      }
    }
    Stream.generate(() -> condition(3)).limit(700).forEach(conditions::add);

    SoftAssertions softly = new SoftAssertions();
    int exact = 0;
    for (Condition condition : conditions) {
      Filter filter = Filter.of(condition, scan.relation());
      Scan filtered = scan.select(List.of("id")).where(filter);
      List<Long> expected =
          rows.stream()
              .filter(row -> Boolean.TRUE.equals(evaluate(condition, row)))
              .map(row -> row.getLong("id"))
              .toList();
      exact += filter.exact() ? 1 : 0;
      softly
          .assertThatCode(
              () -> {
                List<Long> actual =
                    drain(
                        new RangeCursor(
                            client,
                            filtered,
                            RangePosition.of(filtered.range()),
                            ScanListener.NONE));
                assertThat(actual.containsAll(expected)).as("passes every match").isTrue();
                assertThat(filter.exact() ? actual.size() : expected.size())
                    .as("rows")
                    .isEqualTo(expected.size());
              })
          .as("%s as %s", condition, filter)
          .doesNotThrowAnyException();
    }
    softly.assertAll();
    assertThat(exact).isGreaterThan(conditions.size() / 2);
  }

  private Scan filledTable() {
    SERVER.execute(
        "CREATE TABLE %s (id LONG, %s) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(
                table,
                COLUMNS.stream()
                    .map(c -> c.name() + " " + c.type())
                    .collect(Collectors.joining(", "))));
    List<String> rows = new ArrayList<>();
    for (int id = 0; id < 150; id++) {
      rows.add(
          COLUMNS.stream()
              .map(
                  c -> random.nextInt(4) == 0 && !c.name().equals("ts") ? "NULL" : pick(c.stored()))
              .collect(Collectors.joining(", ", "(" + id + ", ", ")")));
    }
    client.execute("INSERT INTO " + table + " VALUES " + String.join(", ", rows));
    SERVER.awaitApplied(table);
    return scan();
  }

  private Condition condition(int depth) {
    Sample column = pick(COLUMNS);
    return switch (random.nextInt(depth == 0 ? 7 : 16)) {
      case 0 -> new Condition.IsNull(column.name());
      case 1 -> new Condition.StartsWith(pick(List.of("s", "v", "sy", "ix")), (String) pick(TEXTS));
      case 2, 3, 4 ->
          new Comparison(column.name(), pick(List.of(Operator.values())), pick(column.probes()));
      case 5 -> new Comparison("ts", pick(List.of(Operator.values())), pick(INSTANTS));
      case 6 ->
          new Condition.Or(
              Stream.<Condition>generate(
                      () -> new Comparison(column.name(), Operator.EQUAL, pick(column.probes())))
                  .limit(3)
                  .toList());
      case 7, 8 -> new Condition.Not(condition(depth - 1));
      case 9, 10, 11, 12 -> new Condition.And(List.of(condition(depth - 1), condition(depth - 1)));
      default -> new Condition.Or(List.of(condition(depth - 1), condition(depth - 1)));
    };
  }

  /** True, false, or null for unknown. */
  private static Boolean evaluate(Condition condition, Row row) {
    if (condition instanceof Condition.Not not) {
      Boolean operand = evaluate(not.operand(), row);
      return operand == null ? null : !operand;
    } else if (condition instanceof Condition.And and) {
      return decide(and.operands(), row, false);
    } else if (condition instanceof Condition.Or or) {
      return decide(or.operands(), row, true);
    } else if (condition instanceof Condition.IsNull isNull) {
      return row.isNull(isNull.column());
    } else if (condition instanceof Condition.StartsWith starts) {
      return row.isNull(starts.column())
          ? null
          : row.getString(starts.column()).startsWith(starts.prefix());
    }
    Comparison comparison = (Comparison) condition;
    if (row.isNull(comparison.column())) {
      return null;
    }
    int order = compare(row.getObject(comparison.column()), comparison.value());
    return switch (comparison.operator()) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case AT_MOST -> order <= 0;
      case GREATER -> order > 0;
      case AT_LEAST -> order >= 0;
    };
  }

  private static Boolean decide(List<Condition> operands, Row row, boolean decisive) {
    List<Boolean> values =
        operands.stream()
            .map(operand -> evaluate(operand, row))
            .collect(Collectors.toCollection(ArrayList::new));
    if (values.contains(decisive)) {
      return decisive;
    }
    return values.contains(null) ? null : !decisive;
  }

  private static int compare(Object stored, Object probe) {
    if (probe instanceof BigDecimal number) {
      return stored instanceof Double || stored instanceof Float
          ? Double.compare(((Number) stored).doubleValue() + 0.0, number.doubleValue())
          : new BigDecimal(stored.toString()).compareTo(number);
    }
    return probe instanceof Instant instant
        ? ((Instant) stored).compareTo(instant)
        : stored.toString().compareTo(probe.toString());
  }

  private <T> T pick(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }
}
