package io.qwp.examples.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.QwpServer;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CandlesITCase {
  @Test
  void theExampleStoresTheCandlesThatQuestDbComputesItself() throws Exception {
    try (QwpServer server = QwpServer.start()) {
      String script = Files.readString(Path.of("sql", "candles.sql"));

      SqlRunner.run(
          script.replace("localhost:9000", server.address()), OutputStream.nullOutputStream());

      assertThat(
              server.rows(
                  "candles",
                  "SELECT symbol, minute_start, opening, high, low, closing, volume FROM candles ORDER BY 1, 2"))
          .hasSize(20)
          .isEqualTo(
              server.query(
                  "SELECT symbol, ts, first(price), max(price), min(price), last(price), sum(amount) FROM trades SAMPLE BY 1m ORDER BY 1, 2"));
    }
  }
}
