package io.qwp.benchmarks;

import java.util.List;

/**
 * A job, the shapes that it is measured in, the rows of a run in two of them, and who does it. The
 * first peer is the fastest for trades.
 */
public record BenchCase(
    String name,
    Kind kind,
    List<Shape> shapes,
    int tradesRows,
    int cpuRows,
    Contender ours,
    List<Contender> peers) {

  /** What is timed, and how it is checked. */
  public enum Kind {
    /** Fills empty tables, until queries see every row. */
    WRITE,
    /** Reads a full table, which must give its checksum. */
    READ,
    /** Hands rows to the operating system, which may drop them. */
    SEND
  }

  /** The same job by another way of ours, for trades and against their fastest peer. */
  public BenchCase variant(String suffix, Contender.Job job) {
    return new BenchCase(
        name + "-" + suffix,
        kind,
        List.of(Shape.TRADES),
        tradesRows,
        cpuRows,
        Contender.ours(job),
        peers.subList(0, 1));
  }

  boolean needsTls() {
    return name.endsWith("-tls");
  }

  int rows(Shape shape) {
    return switch (shape) {
      case TRADES -> tradesRows;
      case CPU, NULLS, SYMBOLS, DECIMALS, SHUFFLED, TABLES, UPSERTS -> cpuRows;
      case TEXT, ARRAYS -> cpuRows / 2;
      case WIDE -> cpuRows / 16;
    };
  }
}
