package io.qwp.examples.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.qwp.testkit.QwpServer;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real market data, from questdb/sample-datasets, through Flink SQL with default options. */
@EnabledIfSystemProperty(named = "qwp.shared.dir", matches = ".+")
class SampleDataITCase {
  private static final String SCRIPT =
      """
      SET 'execution.checkpointing.interval' = '200ms';
      CREATE TABLE csv (%1$s) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%2$s/in.csv');
      CREATE TABLE stored (%3$s) WITH ('connector' = 'qwp', 'url' = '%4$s', 'table-name' = '%5$s', 'time-zone' = 'UTC');
      CREATE TABLE returned (%1$s) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%2$s/out');
      INSERT INTO stored SELECT %6$s FROM csv;
      INSERT INTO returned SELECT %7$s FROM stored;
      """;

  private final QwpServer server = QwpServer.shared();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          btc_trades    | 5882  | 5882 | 151587162.68      | symbol STRING, side STRING, price DOUBLE, amount DOUBLE, ts STRING
          nasdaq_trades | 14842 | 3581 | 3725870.285209649 | ts STRING, id STRING, exchange STRING, quoteType INT, price DOUBLE, marketHours INT, changePercent DOUBLE, dayVolume DOUBLE, change DOUBLE, priceHint INT
          """)
  void everyValueComesBackEqual(
      String file, long rows, long timestamps, double priceSum, String columns, @TempDir Path work)
      throws Exception {
    List<String> lines =
        Files.readAllLines(Path.of(System.getProperty("qwp.shared.dir"), "data", file + ".csv"));
    List<String> input = lines.subList(1, lines.size());
    Files.write(work.resolve("in.csv"), input);
    String table = QwpServer.uniqueTable(file);
    String names = columns.replaceAll(" [A-Z]+", "");

    SqlRunner.run(
        SCRIPT.formatted(
            columns,
            work,
            columns.replace("ts STRING", "ts TIMESTAMP(6)"),
            server.url(),
            table,
            names.replaceFirst(
                "\\bts\\b", "CAST(REPLACE(REPLACE(ts, 'T', ' '), 'Z', '') AS TIMESTAMP(6))"),
            names.replaceFirst("\\bts\\b", "REPLACE(CAST(ts AS STRING), ' ', 'T') || 'Z'")),
        OutputStream.nullOutputStream());

    assertThat(values(returnedLines(work))).isEqualTo(values(input));
    List<Object> witness =
        server.rows(table, "SELECT count(), count_distinct(ts), sum(price) FROM " + table).get(0);
    assertThat(witness).startsWith(rows, timestamps);
    assertThat((Double) witness.get(2)).isCloseTo(priceSum, withinPercentage(1e-9));
  }

  private static List<String> returnedLines(Path work) throws Exception {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(work.resolve("out"))) {
      for (Path part : files.toList()) {
        lines.addAll(Files.readAllLines(part));
      }
    }
    return lines;
  }

  /** Sorted, without quotes, and with one spelling for each number. */
  private static List<String> values(List<String> lines) {
    return lines.stream()
        .map(
            line ->
                Stream.of(line.replace("\"", "").split(",", -1))
                    .map(
                        field ->
                            field.matches("-?[\\d.]+(E[-+]?\\d+)?")
                                ? String.valueOf(Double.parseDouble(field))
                                : field)
                    .toList()
                    .toString())
        .sorted()
        .toList();
  }
}
