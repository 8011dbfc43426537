package io.qwp.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A kind of row: symbols, then numbers, then the timestamp. Values follow from the row's index. */
public enum Shape {
  /** 100 instruments, about one trade a millisecond. */
  TRADES(List.of("instrument", "side"), new int[] {100, 2}, List.of("price", "amount"), true) {
    @Override
    public int symbolIndex(int column, long row) {
      return (int) (noise(row, column) % cardinality(column));
    }

    @Override
    public long micros(long row) {
      return START_MICROS + row * 1000 + noise(row, 9) % 1000;
    }
  },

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
          "usage_guest_nice"),
      false) {
    @Override
    public int symbolIndex(int column, long row) {
      int host = (int) (row % HOSTS);
      return column == 0
          ? host
          : (int) ((noise(host, column) & 0xFFFF) * cardinality(column) >>> 16);
    }

    @Override
    public long micros(long row) {
      return START_MICROS + row / HOSTS * 10_000_000;
    }
  };

  public static final String TIMESTAMP = "ts";

  private static final int HOSTS = 4000;
  private static final long START_MICROS = 1_767_225_600_000_000L;

  // An enum's lists and arrays are never changed here.
  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> symbolColumns;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> numberColumns;

  @SuppressWarnings("ImmutableEnumChecker")
  private final String[][] symbols;

  private final boolean doubles;

  Shape(
      List<String> symbolColumns,
      int[] cardinalities,
      List<String> numberColumns,
      boolean doubles) {
    this.symbolColumns = symbolColumns;
    this.numberColumns = numberColumns;
    this.doubles = doubles;
    this.symbols = new String[cardinalities.length][];
    for (int column = 0; column < symbols.length; column++) {
      String name = symbolColumns.get(column);
      String prefix = name.substring(0, Math.min(4, name.length())) + column + "_";
      symbols[column] =
          IntStream.range(0, cardinalities[column])
              .mapToObj(i -> prefix + i)
              .toArray(String[]::new);
    }
  }

  /** Which of {@link #symbols} the row holds. */
  public abstract int symbolIndex(int column, long row);

  public abstract long micros(long row);

  public List<String> symbolColumns() {
    return symbolColumns;
  }

  public List<String> numberColumns() {
    return numberColumns;
  }

  /** Whether the numbers are DOUBLE rather than LONG. */
  public boolean hasDoubles() {
    return doubles;
  }

  public List<String> symbols(int column) {
    return List.of(symbols[column]);
  }

  public String symbol(int column, long row) {
    return symbols[column][symbolIndex(column, row)];
  }

  public long longValue(int column, long row) {
    return (noise(row, column) & 0xFFFF) * 101 >>> 16;
  }

  public double doubleValue(int column, long row) {
    return noise(row, column + 2) % 1_000_000 / 100.0;
  }

  /** The columns with their types, for DDL. */
  public String columns(String symbolType, String longType, String timestampType) {
    List<String> columns = new ArrayList<>();
    symbolColumns.forEach(name -> columns.add(name + " " + symbolType));
    numberColumns.forEach(name -> columns.add(name + " " + (doubles ? "DOUBLE" : longType)));
    columns.add(TIMESTAMP + " " + timestampType);
    return String.join(", ", columns);
  }

  int cardinality(int column) {
    return symbols[column].length;
  }

  private static long noise(long row, int column) {
    long mixed = (row * 31 + column + 1) * 0x9E3779B97F4A7C15L;
    return (mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L >>> 33;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
