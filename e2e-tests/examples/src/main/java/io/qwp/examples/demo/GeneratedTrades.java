package io.qwp.examples.demo;

import java.io.Serializable;
import java.time.Instant;
import java.util.AbstractList;
import java.util.List;

/**
 * Trades that are computed from their index. Each pair shares a timestamp, as real trades often do.
 */
final class GeneratedTrades extends AbstractList<Trade> implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final List<String> SYMBOLS =
      List.of("BTC-USD", "ETH-USD", "SOL-USD", "XRP-USD", "ADA-USD");
  private static final long START_MILLIS = Instant.parse("2026-01-05T09:00:00Z").toEpochMilli();

  private final int size;

  GeneratedTrades(int size) {
    this.size = size;
  }

  @Override
  public Trade get(int index) {
    long noise = (index * 0x9E3779B97F4A7C15L) >>> 24;
    int instrument = (int) (noise % SYMBOLS.size());
    long cents = (5_000_000L >> (3 * instrument)) + (noise >> 8) % 500;
    return new Trade(
        SYMBOLS.get(instrument),
        (noise & 64) == 0 ? "buy" : "sell",
        cents / 100.0,
        (1 + (noise >> 16) % 10_000) / 1000.0,
        Instant.ofEpochMilli(START_MILLIS + index / 2));
  }

  @Override
  public int size() {
    return size;
  }
}
