package io.qwp.examples.demo;

import io.qwp.client.table.value.internal.TimeParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Reads trades from CSV whose header names the five columns, in any order and letter case. */
final class TradesCsv {
  private static final List<String> COLUMNS =
      List.of("symbol", "side", "price", "amount", "timestamp");
  private static final Pattern HEADER =
      Pattern.compile("(?im)^(?=.*\\bsymbol\\b).*\\btimestamp\\b.*$");
  private static final Pattern SEPARATOR = Pattern.compile("[,;\t|]");

  private final List<String> header;
  private final CSVRecord row;

  private TradesCsv(List<String> header, CSVRecord row) {
    this.header = header;
    this.row = row;
  }

  /**
   * Parses the CSV text.
   *
   * @throws IllegalArgumentException naming the line and the value that are wrong
   */
  static List<Trade> parse(String text) throws IOException {
    Matcher headerLine = HEADER.matcher(text);
    Matcher separator = SEPARATOR.matcher(headerLine.find() ? headerLine.group() : "");
    if (!separator.find()) {
      throw new IllegalArgumentException(
          "The file needs a header line that names the columns " + COLUMNS + ".");
    }
    long linesAbove = text.substring(0, headerLine.start()).lines().count();
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(separator.group())
            .setIgnoreSurroundingSpaces(true)
            .setTrim(true)
            .get();
    List<Trade> trades = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(text.substring(headerLine.start()), format)) {
      List<String> header = header(parser.iterator().next());
      for (CSVRecord row : parser) {
        try {
          if (!row.stream().allMatch(String::isEmpty)) {
            trades.add(new TradesCsv(header, row).trade());
          }
        } catch (IllegalArgumentException e) {
          long line = linesAbove + parser.getCurrentLineNumber();
          throw new IllegalArgumentException("Line " + line + ": " + e.getMessage(), e);
        }
      }
    } catch (UncheckedIOException e) {
      throw new IllegalArgumentException("The file is not valid CSV: " + e.getMessage(), e);
    }
    if (trades.isEmpty()) {
      throw new IllegalArgumentException("The file has a header but no trades.");
    }
    return trades;
  }

  private static List<String> header(CSVRecord row) {
    List<String> names = row.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    for (String column : COLUMNS) {
      if (!names.contains(column) || names.indexOf(column) != names.lastIndexOf(column)) {
        throw new IllegalArgumentException(
            "The header must name each of " + COLUMNS + " once, but it is " + names + ".");
      }
    }
    return names;
  }

  private Trade trade() {
    if (row.stream().skip(header.size()).anyMatch(value -> !value.isEmpty())) {
      throw new IllegalArgumentException(
          "there are more values than the header's "
              + header.size()
              + " columns. Quote a value that holds the separator.");
    }
    return new Trade(text("symbol"), text("side"), number("price"), number("amount"), timestamp());
  }

  private @Nullable String text(String column) {
    int index = header.indexOf(column);
    if (index >= row.size()) {
      throw new IllegalArgumentException("the line ends before its " + column + ".");
    }
    return row.get(index).isEmpty() ? null : row.get(index);
  }

  private @Nullable Double number(String column) {
    String text = text(column);
    try {
      return text == null ? null : Double.valueOf(new BigDecimal(text).doubleValue());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          column
              + " '"
              + text
              + "' is not a number. Write it as 1234.5, with a point and no grouping.",
          e);
    }
  }

  private Instant timestamp() {
    String text = Objects.toString(text("timestamp"), "");
    try {
      return TimeParser.parseInstant(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("timestamp " + e.getMessage() + ".", e);
    }
  }
}
