package io.qwp.benchmarks;

import java.util.List;

/** A job, the rows that it moves in the two headline shapes, and who does it. */
public record BenchCase(
    String name,
    Direction direction,
    int tradesRows,
    int cpuRows,
    Contender ours,
    List<Contender> peers) {

  /** Writers fill an empty table; readers share a full one. */
  public enum Direction {
    WRITE,
    READ
  }

  int rows(Shape shape) {
    return switch (shape) {
      case TRADES -> tradesRows;
      case CPU, SYMBOLS, SHUFFLED -> cpuRows;
      case TEXT -> cpuRows / 2;
      case WIDE -> cpuRows / 16;
    };
  }
}
