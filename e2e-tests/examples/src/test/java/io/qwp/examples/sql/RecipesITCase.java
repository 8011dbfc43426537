package io.qwp.examples.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.ManualPage;
import io.qwp.testkit.QwpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Runs the first job and the recipes that need only QuestDB. {@code ./dev recipes} runs the others.
 */
class RecipesITCase {
  /** Each recipe is a session of its own, so those that share one drop their tables. */
  private static String script(String heading) throws IOException {
    return String.join("", ManualPage.read("recipes.md").section(heading).examples("sql"))
        + "RESET; DROP TABLE trades;\n";
  }

  @Test
  void theFirstJobDoesWhatItsPageSays() throws Exception {
    ManualPage page = ManualPage.read("getting-started.md");
    String script =
        page.section("Write and read a table").examples("sql").get(0)
            + page.section("Keep a summary up to date").examples("sql").get(0);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (QwpServer server = QwpServer.start()) {
      SqlRunner.run(script.replace("localhost:9000", server.address()), output);

      assertThat(server.count("trades")).isEqualTo(3);
      assertThat(server.rows("highs", "SELECT sym, high FROM highs"))
          .hasSize(2)
          .allMatch(row -> page.text().contains("| %s | %s |".formatted(row.get(0), row.get(1))));
    }
    assertThat(output.toString(UTF_8)).contains("2615.25", "2620.75", "42000.5");
  }

  @Test
  void theRecipesDoWhatThePageSays() throws Exception {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (QwpServer server = QwpServer.start()) {
      server.execute(
          "CREATE TABLE trades (sym SYMBOL, price DOUBLE, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL");
      server.execute(
          "CREATE TABLE quotes (sym SYMBOL, bid DOUBLE, ask DOUBLE, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL");
      String twins =
          "INSERT INTO trades (sym, price, ts) VALUES ('A', 10, '2026-01-02T00:00:30'), ('A', 10, '2026-01-02T00:00:30')";
      server.execute(twins);
      server.execute(
          "INSERT INTO quotes VALUES ('A', 9, 9.5, '2026-01-02T00:00:29'), ('A', 1, 2, '2026-01-02T00:00:31')");
      String backfill = script("A backfill that can be repeated");
      String all =
          script("A table shared with other writers")
              + script("Windows written back")
              + script("The quote at a trade's time")
              + backfill
              + "DROP TABLE daily;"
              + backfill;

      SqlRunner.run(all.replace("localhost:9000", server.address()), output);
      server.execute(twins);

      assertThat(server.count("trades")).isEqualTo(5);
      assertThat(server.rows("candles", "SELECT window_start, sym, high FROM candles"))
          .containsExactly(
              List.of("2026-01-01T00:00:00.000000Z", "BTC-USD", 42000.5),
              List.of("2026-01-02T00:00:00.000000Z", "A", 10.0));
      assertThat(server.rows("daily", "SELECT sym, trades FROM daily"))
          .containsExactly(List.of("BTC-USD", 1L), List.of("A", 2L));
    }
    assertThat(output.toString(UTF_8)).contains(" 0.75 ");
  }
}
