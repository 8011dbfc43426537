package io.qwp.benchmarks.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.benchmarks.Checksum;
import io.qwp.benchmarks.Numbers;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLEncoder;
import java.time.LocalDate;
import java.util.List;

/** Reads QuestDB's CSV export as fast as knowing its layout allows: no field has an escape. */
final class CsvExport {
  static final List<Shape> SHAPES =
      List.of(Shape.TRADES, Shape.CPU, Shape.WIDE, Shape.TEXT, Shape.NULLS, Shape.SYMBOLS);

  private CsvExport() {}

  static void read(Trial trial) throws IOException {
    URI export =
        URI.create(
            trial.server().http()
                + "/exp?query="
                + URLEncoder.encode(ClientReads.query(trial), UTF_8));
    Checksum checksum = new Checksum();
    trial.start();
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(export.toURL().openStream(), UTF_8), 1 << 16)) {
      lines.lines().skip(1).forEach(line -> add(line, trial.shape(), checksum));
    }
    trial.finishRead(checksum);
  }

  private static void add(String line, Shape shape, Checksum checksum) {
    int start = 0;
    for (int column = shape.symbolColumns().size(); column > 0; column--) {
      int end = line.indexOf(',', start);
      checksum.addSymbol(line.substring(start + 1, end - 1));
      start = end + 1;
    }
    for (int column = shape.numberColumns().size(); column > 0; column--) {
      int end = line.indexOf(',', start);
      if (shape.numbers() == Numbers.LONG) {
        checksum.add(Long.parseLong(line, start, end, 10));
      } else if (end > start) {
        checksum.add(Double.parseDouble(line.substring(start, end)));
      }
      start = end + 1;
    }
    checksum.add(micros(line, start + 1));
  }

  /** Reads 2026-01-01T00:00:00.000000Z. */
  private static long micros(String line, int at) {
    long day =
        LocalDate.of(digits(line, at, 4), digits(line, at + 5, 2), digits(line, at + 8, 2))
            .toEpochDay();
    long minute = (day * 24 + digits(line, at + 11, 2)) * 60 + digits(line, at + 14, 2);
    return (minute * 60 + digits(line, at + 17, 2)) * 1_000_000 + digits(line, at + 20, 6);
  }

  private static int digits(String line, int at, int count) {
    return Integer.parseInt(line, at, at + count, 10);
  }
}
