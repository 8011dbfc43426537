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
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the Java examples of the client's pages true. */
class ManualITCase {
  /** The fields stand for what an example leaves to its reader. */
  private static final String CLASS =
      """
      import io.qwp.client.*;
      import io.qwp.client.codec.*;
      import io.qwp.client.config.*;
      import io.qwp.client.egress.*;
      import io.qwp.client.ingress.*;
      import io.qwp.client.journal.*;
      import io.qwp.client.transport.*;
      import io.qwp.client.types.*;
      import io.qwp.testkit.*;
      import java.math.*;
      import java.net.*;
      import java.nio.file.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import static org.assertj.core.api.Assertions.*;
      public class Examples {
        record Order(long id, Instant time) {}
        record Trade(String symbol, long size, BigDecimal price, UUID id, Instant time) {}
        interface Offsets { void advance(ProgressEvent.Kind kind, long sequence); }
        interface Tokens { String current(); }
        String url, user, password;
        long epochMillis;
        Instant instant;
        Trade trade;
        List<Trade> iterableOrStream;
        List<Order> orders;
        Offsets offsets;
        Tokens tokens;
        QwpSender sender;
        FaultProxy proxy;
        QwpQueryClient client;
        QueryResult result;
        DoubleSummaryStatistics statistics;
        javax.net.ssl.SSLContext mutualTls;
        org.slf4j.Logger log;
        void alert(Object... details) {}
        %s
      }
      """;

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
                        .replace("trades", table))
            .toList();
    assertThat(examples).hasSize(2).allMatch(example -> example.contains(server.url()));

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
            .mapToObj(i -> "public void example%d() { %s }".formatted(i, examples.get(i)))
            .collect(joining("\n"));
    return ManualPage.compile(CLASS.formatted(methods), directory);
  }
}
