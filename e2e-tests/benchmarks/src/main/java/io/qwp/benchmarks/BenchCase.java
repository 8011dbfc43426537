package io.qwp.benchmarks;

import java.util.List;

/**
 * One benchmark: its shapes, the rows in a run of the two headline shapes, our implementation and
 * the peers. The first peer is the fastest for trades.
 */
public record BenchCase(
    String name,
    Kind kind,
    List<Shape> shapes,
    int tradesRows,
    int cpuRows,
    Contender ours,
    List<Contender> peers,
    boolean tls) {

  /** What is timed, and how it is checked. */
  public enum Kind {
    /** Fills empty tables, until queries see every row. */
    WRITE,
    /** Reads a full table, which must give its checksum. */
    READ,
    /** Queries a full table, and checks the answer itself. */
    QUERY,
    /** Hands rows to the operating system, which may drop them. */
    SEND
  }

  /** A case over a plain socket. */
  public BenchCase(
      String name,
      Kind kind,
      List<Shape> shapes,
      int tradesRows,
      int cpuRows,
      Contender ours,
      List<Contender> peers) {
    this(name, kind, shapes, tradesRows, cpuRows, ours, peers, false);
  }

  public static BenchCase ofTrades(
      String name, Kind kind, int rows, Contender.Job ours, Contender peer) {
    return new BenchCase(
        name, kind, List.of(Shape.TRADES), rows, 0, Contender.ours(ours), List.of(peer));
  }

  /** Another of our implementations of the same job, for trades and against the fastest peer. */
  public BenchCase variant(String suffix, Contender.Job job) {
    return ofTrades(name + "-" + suffix, kind, tradesRows, job, peers.get(0));
  }

  /** The variant in which our side alone pays for TLS. */
  public BenchCase overTls() {
    return new BenchCase(
        name + "-tls", kind, List.of(Shape.TRADES), tradesRows, 0, ours, peers.subList(0, 1), true);
  }

  int rows(Shape shape) {
    return switch (shape) {
      case TRADES, BTC -> tradesRows;
      case CPU, NASDAQ, NULLS, SYMBOLS, DECIMALS, SHUFFLED, TABLES, UPSERTS -> cpuRows;
      case TEXT, ARRAYS -> cpuRows / 2;
      case WIDE -> cpuRows / 16;
    };
  }
}
