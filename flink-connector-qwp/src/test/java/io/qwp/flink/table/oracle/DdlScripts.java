package io.qwp.flink.table.oracle;

import io.qwp.testkit.QwpServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Generates statements that create a table of random columns, in each of the ways that the catalog
 * supports.
 */
final class DdlScripts {
  /** A type, and two of its values. */
  private record Type(String sql, String first, String second) {
    String value(int row) {
      return "CAST(%s AS %s)".formatted(List.of(first, second, "NULL").get(row), sql);
    }

    boolean isTime() {
      return sql.startsWith("TIMESTAMP") || sql.equals("DATE");
    }
  }

  private static final List<Type> TYPES =
      List.of(
          new Type("BOOLEAN", "TRUE", "FALSE"),
          new Type("TINYINT", "-128", "127"),
          new Type("SMALLINT", "-32768", "7"),
          new Type("INT", "-2147483647", "0"),
          new Type("BIGINT", "9223372036854775807", "-1"),
          new Type("FLOAT", "0.1", "-3e38"),
          new Type("DOUBLE", "0.1", "4.9e-300"),
          new Type("DECIMAL(5, 2)", "-999.99", "0"),
          new Type("DECIMAL(38, 10)", "12345678901234567.89", "-0.0000000001"),
          new Type("STRING", "'it''s é'", "''"),
          new Type("CHAR(3)", "'abc'", "'a'"),
          new Type("VARCHAR(4)", "'abcd'", "' '"),
          new Type("BYTES", "X'00FF'", "X'01'"),
          new Type("BINARY(2)", "X'00FF'", "X'0100'"),
          new Type("DATE", "'2024-02-29'", "'1970-01-01'"),
          new Type("TIME(0)", "'23:59:59'", "'00:00:00'"),
          new Type("TIMESTAMP(3)", "'2024-03-31 02:30:00.123'", "'1999-12-31 00:00:00'"),
          new Type("TIMESTAMP(9)", "'2024-01-01 00:00:00.123456789'", "'1971-01-01 00:00:00'"),
          new Type("TIMESTAMP_LTZ(3)", "'2024-01-01 10:00:00.001'", "'2030-06-01 00:00:00'"),
          new Type("TIMESTAMP_LTZ(6)", "'2024-01-01 10:00:00.000001'", "'2000-01-01 00:00:00'"),
          new Type("ARRAY<DOUBLE>", "ARRAY[1.5e0, 2e0]", "ARRAY[0e0]"),
          new Type("ARRAY<STRING>", "ARRAY['a', '\"']", "ARRAY['b']"),
          new Type("MAP<STRING, INT>", "MAP['a', 1, 'b', 2]", "MAP['', 0]"),
          new Type("ROW<x INT, y STRING>", "ROW(1, 'a')", "ROW(2, 'b')"));

  private final Dice dice;
  private final String table = QwpServer.uniqueTable("oracle");
  private final List<Type> columns = new ArrayList<>();

  DdlScripts(Dice dice) {
    this.dice = dice;
    columns.add(new Type("INT", "1", "2"));
    IntStream.rangeClosed(0, dice.below(6)).forEach(unused -> columns.add(dice.of(TYPES)));
  }

  Script script() {
    String insert = "INSERT INTO %s %s".formatted(table, query());
    String old = "CREATE TABLE %s AS SELECT 'old' AS was".formatted(table);
    String model = table + "_model";
    List<String> statements =
        switch (dice.below(6)) {
          case 0 -> List.of(create(table), insert);
          case 1 -> List.of("CREATE TABLE %s%s AS %s".formatted(table, options(), query()));
          case 2 ->
              List.of(
                  old, "CREATE OR REPLACE TABLE %s%s AS %s".formatted(table, options(), query()));
          case 3 ->
              List.of(create(model), "CREATE TABLE %s LIKE %s".formatted(table, model), insert);
          case 4 -> List.of(create(table), insert, insert.replace("INTO", "OVERWRITE"));
          default ->
              List.of(
                  create(table),
                  "<<CREATE TEMPORARY TABLE copied (twice AS c0 * 2) LIKE %s||CREATE TEMPORARY VIEW copied AS SELECT *, c0 * 2 twice FROM %1$s>>"
                      .formatted(table),
                  insert.replace(table, "<<copied||" + table + ">>"),
                  "SELECT * FROM copied");
        };
    return new Script(statements, List.of(table));
  }

  private String create(String name) {
    String fields =
        IntStream.range(0, columns.size())
            .mapToObj(i -> "c" + i + " " + columns.get(i).sql())
            .collect(Collectors.joining(", "));
    if (dice.oneIn(3)) {
      String time = firstTime() < 0 || dice.oneIn(2) ? "" : ", c" + firstTime();
      return "CREATE TABLE %s (%s, PRIMARY KEY (c0%s) NOT ENFORCED)".formatted(name, fields, time);
    }
    return "CREATE TABLE %s (%s)%s".formatted(name, fields, options());
  }

  /** Usually names the designated timestamp, which a table with several times requires. */
  private String options() {
    return firstTime() < 0 || dice.oneIn(4)
        ? ""
        : " <<WITH ('timestamp-column' = '%s')>>"
            .formatted(dice.oneIn(4) ? "now()" : "c" + firstTime());
  }

  private int firstTime() {
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).isTime())
        .findFirst()
        .orElse(-1);
  }

  /** The last row has NULL in every column that can hold it, except the designated timestamp. */
  private String query() {
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < 3; row++) {
      List<String> values = new ArrayList<>(List.of(row + " c0"));
      for (int i = 1; i < columns.size(); i++) {
        Type type = columns.get(i);
        boolean neverNull = type.isTime() || type.sql().equals("BOOLEAN");
        values.add(type.value(neverNull ? row % 2 : row) + " c" + i);
      }
      rows.add("SELECT " + String.join(", ", values));
    }
    return String.join(" UNION ALL ", rows);
  }
}
