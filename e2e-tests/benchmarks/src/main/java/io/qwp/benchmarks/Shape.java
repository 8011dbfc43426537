package io.qwp.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A kind of row: strings, then numbers, then the timestamp. Values follow from the row's index. */
@SuppressWarnings("ImmutableEnumChecker") // The lists never change, and the strings are made once.
public enum Shape {
  /** 100 instruments, about one trade a millisecond. */
  TRADES(List.of("instrument", "side"), new int[] {100, 2}, List.of("price", "amount")),

  /** The cpu-only table of TSBS: 4,000 hosts that all report every 10 seconds. */
  CPU(
      List.of(
          "hostname",
          "region",
          "datacenter",
          "rack",
          "os",
          "arch",
          "team",
          "service",
          "service_version",
          "service_environment"),
      new int[] {4000, 9, 27, 100, 3, 2, 4, 20, 2, 3},
      List.of(
          "usage_user",
          "usage_system",
          "usage_idle",
          "usage_nice",
          "usage_iowait",
          "usage_irq",
          "usage_softirq",
          "usage_steal",
          "usage_guest",
          "usage_guest_nice")),

  /** 300 columns. */
  WIDE(List.of("sensor"), new int[] {50}, IntStream.range(0, 298).mapToObj(i -> "v" + i).toList()),

  /** Two VARCHAR columns of about 200 bytes, mostly outside ASCII. */
  TEXT(List.of("title", "body"), new int[] {1000, 50_000}, List.of("score")),

  /** A million distinct symbols. */
  SYMBOLS(List.of("device"), new int[] {1_000_000}, List.of("reading")),

  /** Trades in random order over a day. */
  SHUFFLED(List.of("instrument", "side"), new int[] {100, 2}, List.of("price", "amount"));

  public static final String TIMESTAMP = "ts";

  /** The shapes that are measured unless others are asked for. */
  static final List<Shape> HEADLINE = List.of(TRADES, CPU);

  private static final int HOSTS = 4000;
  private static final long START_MICROS = 1_767_225_600_000_000L;
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final String PROSE = "Zażółć gęślą jaźń съешь этих булок 敏捷的棕色狐狸 ".repeat(2);
  private static final Double[] PRICES =
      IntStream.range(0, 500).mapToObj(i -> below(1_000_000, i, 0) / 100.0).toArray(Double[]::new);

  private final List<String> symbolColumns;
  private final List<String> numberColumns;
  private final int[] cardinalities;
  private String[][] symbols = new String[0][];

  Shape(List<String> symbolColumns, int[] cardinalities, List<String> numberColumns) {
    this.symbolColumns = symbolColumns;
    this.cardinalities = cardinalities;
    this.numberColumns = numberColumns;
  }

  /** Makes the strings. Call it before any row is asked for. */
  void prepare() {
    symbols = new String[cardinalities.length][];
    for (int column = 0; column < symbols.length; column++) {
      String name = symbolColumns.get(column);
      String prefix =
          hasSymbols() ? name.substring(0, Math.min(4, name.length())) + column + "_" : PROSE;
      symbols[column] =
          IntStream.range(0, cardinalities[column])
              .mapToObj(i -> prefix + i)
              .toArray(String[]::new);
    }
  }

  /** Which of {@link #symbols} the row holds. */
  public int symbolIndex(int column, long row) {
    if (this == CPU && column == 0) {
      return (int) (row % HOSTS);
    }
    return below(cardinalities[column], this == CPU ? row % HOSTS : row, column);
  }

  public long micros(long row) {
    return START_MICROS
        + switch (this) {
          case CPU -> row / HOSTS * 10_000_000;
          case SHUFFLED -> below(Integer.MAX_VALUE, row, 9) * (MICROS_PER_DAY / Integer.MAX_VALUE);
          default -> row * 1000 + below(1000, row, 9);
        };
  }

  /** Whether the strings are SYMBOL rather than VARCHAR. */
  public boolean hasSymbols() {
    return this != TEXT;
  }

  /** The columns that a writer is to create as SYMBOL. */
  public List<String> createdSymbols() {
    return hasSymbols() ? symbolColumns : List.of();
  }

  public List<String> symbolColumns() {
    return symbolColumns;
  }

  public List<String> numberColumns() {
    return numberColumns;
  }

  /** Whether the numbers are DOUBLE rather than LONG. */
  public boolean hasDoubles() {
    return this != CPU;
  }

  public List<String> symbols(int column) {
    return List.of(symbols[column]);
  }

  public String symbol(int column, long row) {
    return symbols[column][symbolIndex(column, row)];
  }

  public long longValue(int column, long row) {
    return below(101, row, column);
  }

  /** Boxed in advance, so that making a row costs little beside writing it. */
  public Double doubleValue(int column, long row) {
    return PRICES[below(PRICES.length, row, column + 2)];
  }

  /** The columns with their types, for DDL. */
  public String columns(String symbolType, String longType, String timestampType) {
    List<String> columns = new ArrayList<>();
    symbolColumns.forEach(name -> columns.add(name + " " + symbolType));
    numberColumns.forEach(name -> columns.add(name + " " + (hasDoubles() ? "DOUBLE" : longType)));
    columns.add(TIMESTAMP + " " + timestampType);
    return String.join(", ", columns);
  }

  /** A number under the bound that looks random, and is the same for the same row and column. */
  private static int below(int bound, long row, int column) {
    long mixed = (row * 331 + column + 1) * 0x9E3779B97F4A7C15L;
    long noise = ((mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L) >>> 32;
    return (int) ((noise * bound) >>> 32);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
