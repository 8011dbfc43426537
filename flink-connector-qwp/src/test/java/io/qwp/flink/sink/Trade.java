package io.qwp.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.HttpSql;
import java.time.Instant;
import java.util.List;

/** The element of the DataStream tests. All trades share a timestamp. */
public record Trade(long id, String symbol, Instant time) {
  private static final Instant TIME = Instant.parse("2024-01-01T00:00:00Z");

  static Trade of(long id) {
    return new Trade(id, "S" + id % 5, TIME);
  }

  static QwpSinkBuilder<Trade> sink(String url, String table) {
    return QwpSink.<Trade>builder()
        .setUrl(url)
        .setTable(table)
        .setType(Trade.class)
        .setSymbolColumns("symbol");
  }

  /** The ids from 0 up to {@code count} are stored once each, and no others. */
  static void assertExact(HttpSql server, String table, long count) {
    assertThat(server.rows(table, "SELECT count(), count_distinct(id), max(id) FROM " + table))
        .containsExactly(List.of(count, count, count - 1));
  }
}
