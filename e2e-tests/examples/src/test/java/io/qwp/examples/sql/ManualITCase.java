package io.qwp.examples.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.flink.table.sink.QwpTableSinkFactory;
import io.qwp.testkit.ManualPage;
import io.qwp.testkit.QwpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the README, the page on writing from Flink, and the DataStream examples true. */
class ManualITCase {
  private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)(?:#([^)]+))?\\)");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*\\R");
  private static final String EXAMPLES =
      """
      %s
      import io.qwp.flink.source.QwpSource;
      import org.apache.flink.api.common.eventtime.WatermarkStrategy;
      import org.apache.flink.streaming.api.datastream.DataStream;
      import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

      public class Examples {
        record Quote(String symbol, long micros) {}
        void write() { %s }
        static %s
        void read(StreamExecutionEnvironment env) { %s }
      }
      """;

  private static String sqlOf(String page) throws IOException {
    return String.join("", ManualPage.read(page).examples("sql"));
  }

  @Test
  void theSqlRuns(@TempDir Path checkpoints) throws Exception {
    String input = "CREATE VIEW input AS SELECT 'BTC-USD' sym, 1e0 price, CURRENT_TIMESTAMP ts;";
    String writing =
        (sqlOf("flink-sink.md") + sqlOf("flink-nested.md") + sqlOf("flink-changelogs.md"))
            .replace("s3://bucket/checkpoints", checkpoints.toUri().toString())
            .replace("'10 s'", "'100 ms'");
    String readme = sqlOf("../README.md");
    ByteArrayOutputStream output = new ByteArrayOutputStream();

    try (QwpServer server = QwpServer.start()) {
      String uses =
          """
    INSERT INTO metrics SELECT 'routed', price, ts FROM input;
    DROP TABLE trades;
    """;
      String script = input + writing + uses + readme;
      SqlRunner.run(script.replace("localhost:9000", server.address()), output);
      assertThat(List.of("pings", "routed", "clicks", "volume", "totals", "prices"))
          .allMatch(table -> server.count(table) == 1);
      assertThat(
              server.rows(
                  "readings", "SELECT payload_site, payload_count, payload_air_temp FROM readings"))
          .containsExactly(List.of("a", 3L, 20.0));
      assertThat(
              server.query(ManualPage.read("flink-changelogs.md").examples("questdb-sql").get(0)))
          .hasSize(1);
    }

    assertThat(output.toString(UTF_8)).contains("BTC-USD", "ETH-USD", "2615.54", "PT");
  }

  @Test
  void theJavaCompiles(@TempDir Path classes) throws Exception {
    List<String> writing = ManualPage.read("flink-sink.md").examples("java");
    List<String> reading = ManualPage.read("flink-source.md").examples("java");
    assertThat(writing.size() + reading.size()).isEqualTo(3);
    String imports =
        IMPORT
            .matcher(String.join("", writing) + reading.get(0))
            .results()
            .map(MatchResult::group)
            .collect(Collectors.joining());
    String sinkTo = writing.get(0).replace("trades.sinkTo", "((DataStream<Trade>) null).sinkTo");

    try (URLClassLoader loader =
        ManualPage.compile(
            EXAMPLES.formatted(imports, body(sinkTo), body(writing.get(1)), body(reading.get(0))),
            classes)) {
      assertThat(loader.loadClass("Examples$QuoteSerializer").getInterfaces()).hasSize(1);
    }
  }

  @Test
  void theSinksOptionTablesListEveryOptionWithItsDefault() throws IOException {
    ManualPage page = ManualPage.read("flink-sink.md");

    assertThat(page.optionDefaults().keySet())
        .filteredOn(key -> key.matches("sink\\..*|timestamp-unit|time-zone"))
        .containsExactlyInAnyOrderElementsOf(
            QwpTableSinkFactory.options().stream().map(ConfigOption::key).toList());
    for (ConfigOption<?> option : QwpTableSinkFactory.options()) {
      String stated = page.optionDefaults().get(option.key());
      if (option.hasDefaultValue()) {
        assertThat(
                (Object)
                    Configuration.fromMap(Map.of(option.key(), stated.replace("`", "")))
                        .get(option))
            .as(option.key())
            .isEqualTo(option.defaultValue());
      }
    }
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    List<Path> pages = new ArrayList<>(List.of(ManualPage.directory().resolve("../README.md")));
    try (DirectoryStream<Path> docs = Files.newDirectoryStream(ManualPage.directory(), "*.md")) {
      docs.forEach(pages::add);
    }
    for (Path page : pages) {
      for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).as("%s in %s", link.group(), page).exists();
        if (link.group(2) != null) {
          assertThat(anchors(target)).as("%s in %s", link.group(), page).contains(link.group(2));
        }
      }
    }
  }

  private static String body(String example) {
    return IMPORT.matcher(example).replaceAll("");
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
        .toList();
  }
}
