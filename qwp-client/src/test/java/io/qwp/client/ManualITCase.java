package io.qwp.client;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.ManualPage;
import io.qwp.testkit.QwpServer;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the Java examples of the client's pages true. */
class ManualITCase {
  /** The fields stand for what an example leaves to its reader. */
  private static final String CLASS =
      """
      %s
      public class Examples {
        record Order(long id, java.time.Instant time) {}
        record Trade(
            String symbol, long size, java.math.BigDecimal price, java.util.UUID id, java.time.Instant time) {}
        interface Offsets { void advance(Object kind, long sequence); }
        interface Tokens { String current(); }

        String url, user, password;
        long epochMillis;
        java.time.Instant instant;
        Trade trade;
        java.util.List<Trade> iterableOrStream;
        java.util.List<Order> orders;
        Offsets offsets;
        Tokens tokens;
        io.qwp.client.QwpSender sender;
        io.qwp.testkit.FaultProxy proxy;
        io.qwp.client.QwpQueryClient client;
        io.qwp.client.egress.QueryResult result;
        java.util.DoubleSummaryStatistics statistics;
        javax.net.ssl.SSLContext mutualTls;
        org.slf4j.Logger log;

        void alert(Object... details) {}

        %s
      }
      """;

  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*\\.(\\w+);$");

  @TempDir Path directory;

  @Test
  void everyExampleCompiles() throws Exception {
    List<String> examples = new ArrayList<>();
    try (DirectoryStream<Path> pages =
        Files.newDirectoryStream(
            ManualPage.directory(), "{client*,connect-string,test-server}.md")) {
      for (Path page : pages) {
        examples.addAll(ManualPage.read(page.getFileName().toString()).examples("java"));
      }
    }

    assertThat(examples).hasSizeGreaterThan(10);
    compile(examples).close();
    Set<String> types = importedBy(String.join("", examples));
    for (String example : examples) {
      String code = example.replaceAll("\"[^\"\\n]*\"|//.*", "");
      assertThat(types)
          .filteredOn(type -> Pattern.compile("(?<![\\w.])" + type + "\\b").matcher(code).find())
          .as("the imports of%n%s", example)
          .isSubsetOf(importedBy(example));
    }
  }

  @Test
  void theFirstPageWritesARowAndQueriesIt() throws Exception {
    QwpServer server = QwpServer.shared();
    String table = QwpServer.uniqueTable("trades");
    List<String> examples =
        ManualPage.read("client.md").examples("java").stream()
            .map(
                example ->
                    example
                        .replace("ws::addr=localhost:9000;", server.url())
                        .replace("trades", table)
                        .replaceAll("(?<=[\"']|from )quotes", table + "_quotes"))
            .toList();
    assertThat(examples).hasSize(3).allMatch(example -> example.contains(server.url()));

    try (URLClassLoader loader = compile(examples)) {
      Object instance = loader.loadClass("Examples").getConstructor().newInstance();
      for (int i = 0; i < examples.size(); i++) {
        instance.getClass().getMethod("example" + i).invoke(instance);
        assertThat(server.rows(table, "SELECT sym FROM " + table))
            .containsExactly(List.of("ETH-USD"));
      }
    }
  }

  private URLClassLoader compile(List<String> examples) throws Exception {
    String methods =
        IntStream.range(0, examples.size())
            .mapToObj(
                i ->
                    "public void example%d() throws Exception { %s }"
                        .formatted(i, IMPORT.matcher(examples.get(i)).replaceAll("")))
            .collect(joining("\n"));
    String imports =
        IMPORT
            .matcher(String.join("", examples))
            .results()
            .map(MatchResult::group)
            .collect(joining("\n"));
    return ManualPage.compile(CLASS.formatted(imports, methods), directory);
  }

  private static Set<String> importedBy(String example) {
    return IMPORT
        .matcher(example)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }
}
