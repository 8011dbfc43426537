package io.qwp.client.table.schema.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.PartitionBy;
import io.qwp.testkit.QwpServer;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TablesITCase {
  private final QwpServer server = QwpServer.shared();
  private final QwpQueryClient client = QwpQueryClient.fromConfig(server.url());
  private final Tables tables = new Tables(client);
  private final String name = QwpServer.uniqueTable("Żółw a;b");

  private final List<Column> columns =
      List.of(
          new Column("from", ColumnType.SYMBOL),
          new Column("a b", ColumnType.decimal(5, 2)),
          new Column("odd", ColumnType.geoHash(7)),
          new Column("even", ColumnType.geoHash(10)),
          new Column("grid", ColumnType.doubleArray(2)),
          new Column("ip", ColumnType.IPV4),
          new Column("ts", ColumnType.TIMESTAMP_NS));
  private final TableDefinition definition =
      new TableDefinition(
          name,
          columns,
          "ts",
          List.of("from", "ts"),
          new TableLayout(PartitionBy.MONTH, Ttl.parse("1 year"), 1000, List.of("FROM")));

  @AfterEach
  void close() {
    client.close();
  }

  @Test
  void aCreatedTableIsDescribedAsItWasDefinedUnderAnyLetterCase() {
    int id = tables.create(definition).id();

    assertThat(tables.require(name.toUpperCase(Locale.ROOT)))
        .isEqualTo(
            new TableSchema(
                name,
                id,
                TableSchema.Kind.TABLE,
                true,
                columns,
                "ts",
                List.of("from", "ts"),
                "MONTH"));
    assertThat(server.query("SHOW CREATE TABLE " + Sql.identifier(name)).toString())
        .contains("TTL 1 YEAR", "INDEX");
  }

  @Test
  void theLayoutIsReadBack() {
    assertThat(tables.layout(tables.create(definition)))
        .isEqualTo(new TableLayout(PartitionBy.MONTH, Ttl.parse("1 year"), 0, List.of("from")));
  }

  @Test
  void onlySkipKeysKeepTheFirstRow() {
    TableSchema table = tables.create(definition);
    String ddl = "SELECT 'CREATE TABLE t (ts TIMESTAMP) timestamp(ts)\nDEDUP SKIP KEYS(ts);' ddl";

    assertThat(tables.keepsFirstRow(table)).isFalse();
    assertThat(newerServer("SHOW CREATE TABLE .*", ddl).keepsFirstRow(table)).isTrue();
  }

  @Test
  void aLiveViewIsNoTable() {
    tables.create(definition);

    assertThat(newerServer(", table_type", ", 'L' table_type").require(name).kind())
        .isEqualTo(TableSchema.Kind.LIVE_VIEW);
  }

  @Test
  void aTableThatIsHiddenFromTheUserIsBlamedOnItsGrants() {
    Tables hiding = newerServer("^(SELECT .*)", "($1) LIMIT 0");

    assertThatThrownBy(() -> hiding.create(definition)).hasMessageContaining("Grant the user");
    assertThat(hiding.describe(name)).isEmpty();
  }

  /** Rewrites each query, so that the engine answers as a later release would. */
  private Tables newerServer(String regex, String replacement) {
    InvocationHandler rewrite =
        (proxy, method, args) -> {
          String sql = ((String) args[0]).replaceAll(regex, replacement);
          return method.getName().equals("execute") ? client.execute(sql) : client.query(sql);
        };
    return new Tables(
        (QwpQueryClient)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {QwpQueryClient.class}, rewrite));
  }

  @Test
  void aMissingTableIsEmptyOrNamed() {
    assertThat(tables.describe("it's missing")).isEmpty();
    assertThatThrownBy(() -> tables.require(name))
        .isInstanceOf(TableNotFoundException.class)
        .hasMessageContaining(name);
  }

  @Test
  void parallelWritersMayAllCreateAndExtendATable() {
    Column added = new Column("added", ColumnType.LONG);

    assertThat(
            IntStream.range(0, 6)
                .parallel()
                .mapToObj(
                    writer -> {
                      try (QwpQueryClient own = QwpQueryClient.fromConfig(server.url())) {
                        new Tables(own).create(definition);
                        return new Tables(own)
                            .addColumns(name, List.of(added), TableLayout.DEFAULT);
                      }
                    }))
        .allSatisfy(schema -> assertThat(schema.columns()).endsWith(added).hasSize(8));
  }

  @Test
  void waitingOnASuspendedTableSaysHowToResumeIt() {
    tables.create(definition);
    server.execute("ALTER TABLE " + Sql.identifier(name) + " SUSPEND WAL");
    server.execute("INSERT INTO " + Sql.identifier(name) + " (ts) VALUES ('2026-01-01')");

    assertThatThrownBy(() -> tables.awaitApplied(name, Duration.ofMinutes(1)))
        .isInstanceOf(TableUnavailableException.class)
        .hasMessageContaining("RESUME WAL");
  }
}
