package io.qwp.client.egress;

import static io.qwp.client.egress.ScriptedQueries.assertFails;
import static io.qwp.client.egress.ScriptedQueries.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.Allocations;
import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.Row;
import io.qwp.client.egress.QueryException.Reason;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryITCase {
  private static final String ENDLESS = "select x from long_sequence(1000000000000)";

  private final QwpServer server = QwpServer.shared();

  @Test
  void aLoneNullIsOneNullBind() {
    try (QwpQueryClient client = QwpQueryClient.fromConfig(server.url());
        QueryResult result = client.query("SELECT coalesce($1, 'none')", (Object[]) null)) {
      assertThat(result.toList())
          .singleElement()
          .extracting(row -> row.getString(0))
          .isEqualTo("none");
    }
  }

  @Test
  void aTypeThatTheServerCannotSendGetsTheCastThatWorks() {
    try (QwpQueryClient client = QwpQueryClient.fromConfig(server.url())) {
      assertThatThrownBy(() -> client.query("SELECT 1.5m::decimal(6,2)").toList())
          .hasMessageContainingAll("DECIMAL(6,2)", "::decimal(18,2)");
      assertThat(client.query("SELECT 1.5m::decimal(6,2)::decimal(18,2)").toList()).hasSize(1);
    }
  }

  @Test
  void aPlaceholderWithNoValueIsRefusedAndNotReadAsNull() {
    try (QwpQueryClient client = QwpQueryClient.fromConfig(server.url())) {
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  client
                      .query("SELECT x FROM long_sequence(3) WHERE x = $1 OR x = $2", 1L)
                      .toList())
          .withMessageContaining("uses $2, but has 1");

      String noneOfTheseCount =
          "SELECT 'it''s $2' AS \"$3\", /* $4 /* $5 */ $6 */ $1 AS a$7 -- $8\n FROM long_sequence(1)";
      assertThat(client.query(noneOfTheseCount, "x").toList())
          .singleElement()
          .hasToString("{$3=it's $2, a$7=x}");
    }
  }

  @Test
  void bindsOfEveryTypeAreStoredAndReadBack() {
    String table = QwpServer.uniqueTable("binds");
    Object[] values = {
      true,
      (byte) -1,
      (short) -2,
      'é',
      -3,
      Long.MAX_VALUE,
      1.5f,
      -0.25,
      "it's; \"text\" 😀",
      "symbol",
      Instant.parse("2024-02-29T01:02:03.000004Z"),
      Instant.parse("2024-02-29T01:02:03.000000004Z"),
      UUID.fromString("00112233-4455-6677-8899-aabbccddeeff"),
      new Long256(1, 2, 3, -4),
      GeoHash.parse("u33d"),
      new BigDecimal("-12.34"),
      new BigDecimal("-1234567890123456789012.34"),
      new BigDecimal("-1234567890123456789012345678901234567890.12"),
      "10.0.0.1",
      null
    };
    List<String> placeholders =
        IntStream.rangeClosed(1, values.length).mapToObj(i -> "$" + i).toList();
    try (QwpQueryClient client = QwpQueryClient.fromConfig(server.url())) {
      client.execute(
          "create table "
              + table
              + " (a boolean, b byte, c short, d char, e int, f long, g float, h double,"
              + " i varchar, j symbol, k timestamp, l timestamp_ns, m uuid, n long256,"
              + " o geohash(4c), p decimal(18,2), q decimal(38,2), r decimal(76,2), s ipv4, t long)");

      Completion insert =
          client.execute(
              "insert into " + table + " values (" + String.join(", ", placeholders) + ")", values);

      assertThat(insert.rowsAffected()).isEqualTo(1);
      Row row = client.query("select * from " + table + " where i = $1", values[8]).toList().get(0);
      assertThat(IntStream.range(0, row.columnCount()).mapToObj(row::getObject))
          .containsExactly(values);
    }
  }

  @Test
  void aRefusedQueryHasTheServersWords() {
    try (QwpQueryClient client = QwpQueryClient.fromConfig(server.url())) {
      QueryException failure = assertFails(Reason.REJECTED, () -> client.execute("no_such_table"));

      assertThat(failure.status()).isEqualTo(ServerStatus.PARSE_ERROR);
      assertThat(failure).hasMessageContaining("table does not exist");
      assertThat(values(client.query("select 1"))).containsExactly(1L);
    }
  }

  @Test
  void theSmallestCreditStillDeliversEverything() {
    try (QwpQueryClient client =
        QwpQueryClient.fromConfig(server.url() + "initial_credit=1;max_batch_rows=10;")) {
      assertThat(values(client.query("select x from long_sequence(100)")))
          .isEqualTo(LongStream.rangeClosed(1, 100).boxed().toList());
    }
  }

  @Test
  void closingAResultStopsAServerThatWaitsForCredit() {
    try (QwpQueryClient client =
        QwpQueryClient.fromConfig(server.url() + "query_close_timeout_ms=60000;")) {
      QueryResult result = client.query(Query.of(ENDLESS).withInitialCredit(1).withManualCredit());
      result.nextBatch();

      result.close();

      assertFails(Reason.ABANDONED, result::completion);
      assertThat(client.isConnected()).isTrue();
    }
  }

  @Test
  void closingAnEndlessResultWithNoCreditLimitCostsOnlyTheConnection() {
    try (QwpQueryClient client =
        QwpQueryClient.fromConfig(server.url() + "query_close_timeout_ms=50;")) {
      try (QueryResult result = client.query(ENDLESS)) {
        result.nextBatch();
      }

      assertThat(values(client.query("select 1"))).containsExactly(1L);
    }
  }

  @Test
  void aDictionaryResetLeavesEarlierBatchesReadable() {
    try (QwpQueryClient client = QwpQueryClient.fromConfig(server.url())) {
      List<Row> before = client.query("select 'old'::symbol").toList();

      QueryResult after = client.query(Query.of("select 'new'::symbol").withDictionaryReset());

      ColumnView column = after.nextBatch().column(0);
      assertThat(column.getString(0)).isEqualTo("new");
      assertThat(column.dictionary().size()).isEqualTo(1);
      assertThat(before.get(0).getString(0)).isEqualTo("old");
    }
  }

  @Test
  void aRestartedQueryGivesEachRowOnceAfterItsListenerHasRun() {
    List<String> rows = new ArrayList<>();
    Query query =
        Query.of("select ('s' || x)::symbol from long_sequence(50)")
            .withInitialCredit(1)
            .withRestartListener(rows::clear);
    try (FaultProxy proxy = FaultProxy.to(server);
        QwpQueryClient client = QwpQueryClient.fromConfig(proxy.url() + "max_batch_rows=10;")) {
      client
          .query(query)
          .forEachRow(
              row -> {
                rows.add(row.getString(0));
                if (rows.size() == 15 && proxy.connections() == 1) {
                  proxy.reset();
                }
              });

      assertThat(proxy.connections()).isEqualTo(2);
      assertThat(rows).isEqualTo(IntStream.rangeClosed(1, 50).mapToObj(i -> "s" + i).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"raw", "zstd"})
  void steadyReadingAllocatesNothingPerRow(String compression) {
    int rows = 500_000;
    String sql =
        "select x, x::timestamp, (x % 20)::symbol, 'text'::varchar, nullif(x % 3, 0)::double"
            + " from long_sequence(%d)".formatted(rows);
    Sum sum = new Sum();
    try (QwpQueryClient client =
        QwpQueryClient.fromConfig(server.url() + "compression=" + compression + ";")) {
      client.query(sql.replace(String.valueOf(rows), "40000")).forEachBatch(new Sum());

      long allocated = Allocations.bytesDuring(() -> client.query(sql).forEachBatch(sum));

      assertThat(client.serverInfo().compresses()).isEqualTo(compression.equals("zstd"));
      assertThat(sum.total).isEqualTo((long) rows * (rows + 1) + 4L * rows);
      assertThat(allocated).isLessThan(rows);
      // The socket's thread, which is not counted above, must be reusing its buffers too.
      assertThat(sum.buffers).hasSizeLessThan(sum.batches / 2);
    }
  }

  private static final class Sum implements Consumer<ResultBatch> {
    final Set<byte[]> buffers = new HashSet<>();
    int batches;
    long total;

    @Override
    public void accept(ResultBatch batch) {
      ColumnView text = batch.column(3);
      batches++;
      buffers.add(text.bytes(0));
      batch.forEachRow(
          row -> {
            total += row.getLong("x") + row.getLong(1) + text.length(row.index());
            row.getString(2);
            if (!row.isNull(4)) {
              row.getDouble(4);
            }
          });
    }
  }
}
