package io.qwp.benchmarks;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

/** What a shape's measurements are. Values are made in advance, so a row costs little to make. */
public enum Numbers {
  DOUBLE("DOUBLE", "DOUBLE"),
  LONG("LONG", "BIGINT"),
  DECIMAL("DECIMAL(18,4)", "DECIMAL(18,4)"),

  /** 20 levels of an order book. */
  ARRAY("DOUBLE[]", "ARRAY<DOUBLE>");

  public static final int PRECISION = 18;
  public static final int SCALE = 4;

  private static final int CHOICES = 500;
  private static final int LEVELS = 20;
  private static final Double[] PRICES =
      IntStream.range(0, CHOICES)
          .mapToObj(i -> Noise.below(1_000_000, i, 0) / 100.0)
          .toArray(Double[]::new);
  private static final BigDecimal[] AMOUNTS =
      IntStream.range(0, CHOICES)
          .mapToObj(i -> BigDecimal.valueOf(unscaled(i), SCALE))
          .toArray(BigDecimal[]::new);
  private static final double[][] BOOKS =
      IntStream.range(0, CHOICES)
          .mapToObj(
              i -> IntStream.range(0, LEVELS).mapToDouble(level -> PRICES[i] + level).toArray())
          .toArray(double[][]::new);

  final String questDbType;
  final String flinkType;

  Numbers(String questDbType, String flinkType) {
    this.questDbType = questDbType;
    this.flinkType = flinkType;
  }

  public static long longValue(int column, long row) {
    return small(choice(column, row));
  }

  public static Double doubleValue(int column, long row) {
    return PRICES[choice(column, row)];
  }

  public static BigDecimal decimalValue(int column, long row) {
    return AMOUNTS[choice(column, row)];
  }

  public static long unscaledValue(int column, long row) {
    return unscaled(choice(column, row));
  }

  public static double[] arrayValue(int column, long row) {
    return BOOKS[choice(column, row)];
  }

  /** Every value, by its {@link #choice}: a Double, a Long, a BigDecimal or a double[]. */
  public List<?> choices() {
    return switch (this) {
      case DOUBLE -> List.of(PRICES);
      case LONG -> IntStream.range(0, CHOICES).mapToObj(choice -> (long) small(choice)).toList();
      case DECIMAL -> List.of(AMOUNTS);
      case ARRAY -> List.of(BOOKS);
    };
  }

  private static int small(int choice) {
    return choice >> 2;
  }

  private static long unscaled(int choice) {
    return choice * 1_234_567L;
  }

  /** Which of the values a cell holds. */
  public static int choice(int column, long row) {
    return Noise.below(CHOICES, row, column + 2);
  }
}
