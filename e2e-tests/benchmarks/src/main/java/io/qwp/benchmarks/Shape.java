package io.qwp.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A kind of row: strings, then numbers, then the timestamp. Values follow from the row's index. */
@SuppressWarnings("ImmutableEnumChecker") // The lists never change, and the strings are made once.
public enum Shape {
  /** 100 instruments, about one trade a millisecond. */
  TRADES,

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
      Numbers.LONG,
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
  WIDE(List.of("sensor"), new int[] {50}, Numbers.DOUBLE, numbered(298)),

  /** Two VARCHAR columns of about 200 bytes, mostly outside ASCII. */
  TEXT(List.of("title", "body"), new int[] {1000, 50_000}, Numbers.DOUBLE, numbered(1)),

  /** 40 numbers, nine in ten of them NULL. */
  NULLS(List.of("sensor"), new int[] {50}, Numbers.DOUBLE, numbered(40)),

  /** A million distinct symbols. */
  SYMBOLS(List.of("device"), new int[] {1_000_000}, Numbers.DOUBLE, numbered(1)),

  DECIMALS(List.of("instrument"), new int[] {100}, Numbers.DECIMAL, numbered(4)),

  ARRAYS(List.of("instrument"), new int[] {100}, Numbers.ARRAY, numbered(2)),

  /** Trades in random order over a day. */
  SHUFFLED,

  /** Trades that go to 200 tables in turn. */
  TABLES,

  /** Trades with a key. Each 1,000 keys are written four times over. */
  UPSERTS,
  /** The real trades of {@code btc_trades.csv}. */
  BTC(List.of("symbol", "side"), new int[0], Numbers.DOUBLE, List.of("price", "amount")),
  /** The real trades of {@code nasdaq_trades.csv}. */
  NASDAQ(
      List.of("id", "exchange"),
      new int[0],
      Numbers.DOUBLE,
      List.of(
          "quoteType",
          "price",
          "marketHours",
          "changePercent",
          "dayVolume",
          "change",
          "priceHint"));

  public static final String TIMESTAMP = "ts";

  public static final List<Shape> HEADLINE = List.of(TRADES, CPU);

  /** The shapes that can be read as well as written. */
  public static final List<Shape> READABLE =
      List.of(TRADES, CPU, WIDE, TEXT, NULLS, SYMBOLS, DECIMALS, ARRAYS);

  /** The folder of the real files, which are not part of the project. */
  private static final @Nullable String DATA = System.getenv("QWP_BENCH_DATA");

  /** The shapes that repeat a real file, if their folder is given. */
  public static final List<Shape> FILES = DATA == null ? List.of() : List.of(BTC, NASDAQ);

  public static final List<Shape> GENERATED = List.copyOf(EnumSet.range(TRADES, UPSERTS));

  public static final List<Shape> ALL = Stream.concat(GENERATED.stream(), FILES.stream()).toList();

  private static final int HOSTS = 4000;
  private static final int KEYS_IN_BLOCK = 1000;
  private static final int WRITES_IN_BLOCK = 4 * KEYS_IN_BLOCK;
  private static final long START_MICROS = 1_767_225_600_000_000L;
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final String PROSE = "Zażółć gęślą jaźń съешь этих булок 敏捷的棕色狐狸 ".repeat(2);

  private final List<String> symbolColumns;
  private final int[] cardinalities;
  private final Numbers numbers;
  private final List<String> numberColumns;
  private String[][] symbols = new String[0][];
  private @Nullable Sample sample;
  private List<?> choices = List.of();

  /** The columns of a trade. */
  Shape() {
    this(
        List.of("instrument", "side"),
        new int[] {100, 2},
        Numbers.DOUBLE,
        List.of("price", "amount"));
  }

  Shape(
      List<String> symbolColumns,
      int[] cardinalities,
      Numbers numbers,
      List<String> numberColumns) {
    this.symbolColumns = symbolColumns;
    this.cardinalities = cardinalities;
    this.numbers = numbers;
    this.numberColumns = numberColumns;
  }

  private static List<String> numbered(int columns) {
    return IntStream.range(0, columns).mapToObj(i -> "v" + i).toList();
  }

  /** Makes the strings. Call it before any row is asked for. */
  public void prepare() {
    if (DATA != null && FILES.contains(this)) {
      sample = new Sample(Path.of(DATA, this + "_trades.csv"), symbolColumns, numberColumns);
      symbols = sample.symbols();
      choices = sample.numbers();
      return;
    }
    choices = numbers.choices();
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
    if (sample != null) {
      return sample.symbolIndex(column, row);
    }
    if (this == CPU && column == 0) {
      return (int) (row % HOSTS);
    }
    if (this == SYMBOLS) {
      // Scattered, and each once before any comes again.
      return (int) (row * 387_001 % cardinalities[column]);
    }
    return Noise.below(cardinalities[column], this == CPU ? row % HOSTS : key(row), column);
  }

  /** Every number, by its {@link #choice}. */
  public List<?> choices() {
    return choices;
  }

  public int choice(int numberColumn, long row) {
    return sample == null
        ? Numbers.choice(numberColumn, row)
        : sample.numberIndex(numberColumn, row);
  }

  public Double doubleValue(int numberColumn, long row) {
    return sample == null
        ? Numbers.doubleValue(numberColumn, row)
        : (Double) choices.get(choice(numberColumn, row));
  }

  public long micros(long row) {
    if (sample != null) {
      return sample.micros(row);
    }
    return START_MICROS
        + switch (this) {
          case CPU -> row / HOSTS * 10_000_000;
          case SHUFFLED ->
              Noise.below(Integer.MAX_VALUE, row, 9) * (MICROS_PER_DAY / Integer.MAX_VALUE);
          default -> key(row) * 1000 + Noise.below(1000, key(row), 9);
        };
  }

  public boolean isNull(int numberColumn, long row) {
    return this == NULLS && Noise.below(10, row, numberColumn + 100) != 0;
  }

  public int tables() {
    return this == TABLES ? 200 : 1;
  }

  /** The upsert key, if there is one. */
  public List<String> keyColumns() {
    return this == UPSERTS ? List.of(symbolColumns.get(0), TIMESTAMP) : List.of();
  }

  /** The rows that a table holds after so many were written to all of them. */
  long storedRows(int table, long rows) {
    if (this == UPSERTS) {
      return rows / WRITES_IN_BLOCK * KEYS_IN_BLOCK
          + Math.min(KEYS_IN_BLOCK, rows % WRITES_IN_BLOCK);
    }
    return (rows + tables() - 1 - table) / tables();
  }

  private long key(long row) {
    return this == UPSERTS ? row / WRITES_IN_BLOCK * KEYS_IN_BLOCK + row % KEYS_IN_BLOCK : row;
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

  public Numbers numbers() {
    return numbers;
  }

  public List<String> symbols(int column) {
    return List.of(symbols[column]);
  }

  public String symbol(int column, long row) {
    return symbols[column][symbolIndex(column, row)];
  }

  public String flinkColumns() {
    // The JDBC connector has no TIMESTAMP_LTZ.
    return columns("STRING", numbers.flinkType, "TIMESTAMP(6)");
  }

  public int symbolCapacity() {
    return this == SYMBOLS ? 1 << 21 : 256;
  }

  String questDbColumns() {
    String text = hasSymbols() ? "SYMBOL CAPACITY " + symbolCapacity() : "VARCHAR";
    return columns(text, numbers.questDbType, "TIMESTAMP");
  }

  private String columns(String symbolType, String numberType, String timestampType) {
    List<String> columns = new ArrayList<>();
    symbolColumns.forEach(name -> columns.add(name + " " + symbolType));
    numberColumns.forEach(name -> columns.add(name + " " + numberType));
    columns.add(TIMESTAMP + " " + timestampType);
    return String.join(", ", columns);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
