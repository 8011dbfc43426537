package io.qwp.flink.table.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.flink.catalog.QwpCatalogOptions;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.ManualPage;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Keeps the manual's pages on reading true. */
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SourceManualITCase {
  private static final List<String> PAGES =
      List.of("flink-source.md", "flink-follow.md", "flink-lookup.md", "flink-catalog.md");
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  @Test
  void everyStatementRunsAndEveryQueryGivesRows() throws Exception {
    try (QwpServer server = QwpServer.start()) {
      server.execute(
          "CREATE TABLE trades AS (SELECT 'ETH-USD'::SYMBOL sym, 2000.0 + x price, timestamp_sequence('2024-01-01', 10000000) ts FROM long_sequence(20)) TIMESTAMP(ts) PARTITION BY DAY WAL");
      server.execute(
          "CREATE TABLE instruments AS (SELECT 'ETH-USD'::SYMBOL sym, 'Ether' name, now() ts) TIMESTAMP(ts) PARTITION BY DAY WAL");
      server.execute(
          "CREATE TABLE quotes AS (SELECT 'ETH-USD'::SYMBOL sym, 1999.0 + x bid, timestamp_sequence('2024-01-01', 10000000) ts FROM long_sequence(21)) TIMESTAMP(ts) PARTITION BY DAY WAL");
      TableEnvironment tables = SharedCluster.tables(RuntimeExecutionMode.STREAMING, 1);
      for (String page : PAGES) {
        List<String> statements =
            ManualPage.read(page).examples("sql").stream()
                .flatMap(block -> Stream.of(block.split(";\n")))
                .toList();
        assertThat(statements).isNotEmpty();
        for (String statement : statements) {
          run(tables, statement.strip().replace("localhost:9000", server.address()));
        }
      }
      Stream.of(tables.listCatalogs())
          .forEach(name -> tables.getCatalog(name).ifPresent(Catalog::close));
    }
  }

  @Test
  void theOptionTablesListEveryOptionWithItsDefault() throws IOException {
    Map<String, String> documented = new HashMap<>();
    for (String page : PAGES) {
      documented.putAll(ManualPage.read(page).optionDefaults());
    }
    Set<ConfigOption<?>> options = new HashSet<>(QwpTableSourceFactory.options());
    options.addAll(
        Set.of(
            QwpOptions.URL,
            QwpOptions.USERNAME,
            QwpOptions.PASSWORD,
            QwpOptions.TOKEN,
            QwpOptions.TABLE_NAME,
            QwpOptions.TIMESTAMP_COLUMN,
            QwpCatalogOptions.DATABASE,
            QwpCatalogOptions.ROWTIME_COLUMN));

    assertThat(documented.keySet())
        .containsExactlyInAnyOrderElementsOf(options.stream().map(ConfigOption::key).toList());
    for (ConfigOption<?> option : options) {
      String text = documented.get(option.key());
      Object stated =
          CODE.matcher(text).matches()
              ? Configuration.fromMap(Map.of(option.key(), text.replace("`", ""))).get(option)
              : null;
      assertThat(stated).as(option.key()).isEqualTo(option.defaultValue());
    }
  }

  private static void run(TableEnvironment tables, String statement) throws Exception {
    TableResult result = tables.executeSql(statement);
    if (statement.startsWith("SELECT")) {
      try (CloseableIterator<Row> rows = result.collect()) {
        assertThat(rows.hasNext()).as(statement).isTrue();
      }
    } else {
      result.await();
    }
  }
}
