package io.qwp.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** The rows of a real CSV file, repeated for ever. Each repetition starts where the last ended. */
final class Sample {
  private final String[][] symbols;
  private final int[][] symbolIndexes;
  private final Double[] numbers;
  private final long[] micros;
  private final long spanMicros;

  Sample(Path file, List<String> symbolColumns, List<String> numberColumns) {
    List<CSVRecord> rows = read(file);
    symbols = new String[symbolColumns.size()][];
    symbolIndexes = new int[symbols.length][];
    for (int column = 0; column < symbols.length; column++) {
      String name = symbolColumns.get(column);
      List<String> distinct = rows.stream().map(row -> row.get(name)).distinct().toList();
      symbols[column] = distinct.toArray(String[]::new);
      symbolIndexes[column] =
          rows.stream().mapToInt(row -> distinct.indexOf(row.get(name))).toArray();
    }
    numbers =
        numberColumns.stream()
            .flatMap(name -> rows.stream().map(row -> Double.valueOf(row.get(name))))
            .toArray(Double[]::new);
    micros =
        rows.stream()
            .map(row -> Instant.parse(row.get("timestamp")))
            .mapToLong(time -> ChronoUnit.MICROS.between(Instant.EPOCH, time))
            .toArray();
    var range = Arrays.stream(micros).summaryStatistics();
    spanMicros = range.getMax() - range.getMin() + 1;
  }

  private static List<CSVRecord> read(Path file) {
    CSVFormat format = CSVFormat.DEFAULT.builder().setHeader().get();
    try (CSVParser parser = CSVParser.parse(file, StandardCharsets.UTF_8, format)) {
      return parser.getRecords();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String[][] symbols() {
    return symbols;
  }

  int symbolIndex(int column, long row) {
    return symbolIndexes[column][(int) (row % micros.length)];
  }

  List<Double> numbers() {
    return List.of(numbers);
  }

  /** The cell's place in {@link #numbers}. */
  int numberIndex(int column, long row) {
    return column * micros.length + (int) (row % micros.length);
  }

  long micros(long row) {
    return micros[(int) (row % micros.length)] + row / micros.length * spanMicros;
  }
}
