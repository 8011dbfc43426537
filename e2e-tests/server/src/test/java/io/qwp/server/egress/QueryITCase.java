package io.qwp.server.egress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.qwp.server.engine.ServerStats;
import io.qwp.server.support.Bytes;
import io.qwp.server.support.Reader;
import io.qwp.server.support.Result;
import io.qwp.server.support.TestServer;
import io.qwp.server.wire.WireType;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryITCase {
  private static final String ENDLESS = "SELECT x FROM long_sequence(100000000000000)";

  private final TestServer server = TestServer.shared();
  private final ServerStats stats = server.server.stats();
  private final String table = TestServer.newTableName();
  private Reader reader;

  @BeforeEach
  void connect() throws IOException {
    reader = server.reader("X-QWP-Max-Batch-Rows: 100");
  }

  @AfterEach
  void disconnect() throws IOException {
    reader.close();
  }

  @Test
  void emptyResultHasOneBatchWithTheSchema() throws IOException {
    Result result = reader.query("SELECT x, 'a'::symbol s FROM long_sequence(0)");
    assertThat(result.types).containsExactly(WireType.LONG, WireType.SYMBOL);
    assertThat(result.batchRows).containsExactly(0);
    assertThat(result.lines()).isEmpty();
  }

  @Test
  void pageFramesRecordsAndParquetGiveTheSameRows() throws IOException {
    execute(
        """
        CREATE TABLE %s AS (SELECT rnd_boolean() a, rnd_byte() b, rnd_short() c, rnd_char() d,
          rnd_int(0, 9, 200) e, rnd_long(0, 9, 200) f, rnd_float(4) g, rnd_double(200) h,
          rnd_date(0, 99999, 200) i, rnd_symbol(40, 1, 3, 200) j, rnd_str(1, 9, 4) k,
          rnd_varchar(1, 30, 4) l, rnd_uuid4(4) m, rnd_long256() n, rnd_geohash(20) o,
          rnd_ipv4() p, rnd_bin(1, 9, 4) q, rnd_decimal(18, 2, 200) r,
          rnd_decimal(38, 2, 4) s, rnd_decimal(76, 2, 4) u, rnd_double_array(2, 4, 3) v,
          timestamp_sequence(0, 200000000) ts FROM long_sequence(1000))
        TIMESTAMP(ts) PARTITION BY DAY BYPASS WAL"""
            .formatted(table));
    execute("ALTER TABLE " + table + " ADD COLUMN late LONG, later SYMBOL");
    execute("INSERT INTO " + table + " (ts, late, later) VALUES ('1970-01-03T20', 1, 'x')");

    List<String> scanned = reader.query(table).lines();
    List<String> reordered = reader.query("SELECT later, ts, j, e FROM " + table).lines();

    assertThat(scanned).hasSize(1001).last().asString().endsWith(",1,x");
    assertThat(reader.query(table + " LIMIT 2000").lines()).isEqualTo(scanned);
    assertThat(reader.query(table + " ORDER BY ts DESC").lines().get(1))
        .isEqualTo(scanned.get(999));
    assertThat(reader.query(table + " WHERE ts IN '1970-01-02'").lines())
        .isEqualTo(scanned.subList(432, 864));
    execute("ALTER TABLE " + table + " CONVERT PARTITION TO PARQUET LIST '1970-01-01'");
    assertThat(reader.query("SELECT later, ts, j, e FROM " + table).lines()).isEqualTo(reordered);
  }

  @Test
  void transposedArrayIsSentRowByRow() throws IOException {
    assertThat(reader.query("SELECT transpose(ARRAY[[1.0, 2, 3], [4.0, 5, 6]])").lines())
        .containsExactly("[3, 2][1.0, 4.0, 2.0, 5.0, 3.0, 6.0]");
  }

  @Test
  void statementsReportTheirOperationAndRows() throws IOException {
    assertThat(reader.query("CREATE TABLE " + table + " (v LONG)").end).isEqualTo("EXEC_DONE 9 0");
    assertThat(reader.query("INSERT INTO " + table + " VALUES (1), (2)").end)
        .isEqualTo("EXEC_DONE 2 2");
    assertThat(reader.query("UPDATE " + table + " SET v = 0 WHERE v = 2").end)
        .isEqualTo("EXEC_DONE 14 1");
    assertThat(reader.query("TRUNCATE TABLE " + table).end).isEqualTo("EXEC_DONE 3 -1");
    assertThat(reader.query("DROP TABLE " + table).end).isEqualTo("EXEC_DONE 7 0");
    assertThat(reader.query("SELECT * FROM " + table).end)
        .isEqualTo("QUERY_ERROR 5 [14] table does not exist [table=" + table + "]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "today()", "1.5m"})
  void refusesColumnTypesThatTheWireLacks(String expression) throws IOException {
    assertThat(reader.query("SELECT " + expression).end)
        .startsWith("QUERY_ERROR 6 QWP egress: unsupported column type");
    assertThat(reader.query("SELECT 1").lines()).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(ints = {0x11, 0x12, 0x17, 0x18, 0x08})
  void refusesBindTypes(int type) throws IOException {
    Result result = reader.start("SELECT $1", 0, new Bytes().u8(1, type, 1, 1));
    assertThat(reader.finish(result).end).startsWith("QUERY_ERROR 5");
  }

  @Test
  void bindsLastForOneRequest() throws IOException {
    Result number = reader.start("SELECT $1 + 1", 0, new Bytes().u8(1, 0x05, 0).fixed(8, 41));
    assertThat(reader.finish(number).lines()).containsExactly("42");
    Result text = reader.start("SELECT $1", 0, new Bytes().u8(1, 0x0F, 0).fixed(4, 0, 1).u8('a'));
    assertThat(reader.finish(text).lines()).containsExactly("a");
  }

  @Test
  void batchOverdrawsCreditAndAFullLastBatchNeedsMoreToEnd() throws IOException {
    Result result = reader.start("SELECT x FROM long_sequence(200)", 1);
    int size = reader.next(result);
    reader.credit(size - 1);
    reader.assertSilent();
    reader.credit(1);
    size = reader.next(result);
    reader.assertSilent();
    reader.credit(size);
    assertThat(reader.finish(result).batchRows).containsExactly(100, 100);
  }

  @Test
  void cancelTakesEffectOnlyAfterACredit() throws IOException {
    Result result = reader.start(ENDLESS, 1);
    reader.next(result);
    reader.cancel();
    reader.credit(0);
    reader.assertSilent();
    reader.credit(1);
    assertThat(reader.finish(result).end).isEqualTo("QUERY_ERROR 10 cancelled by client");
    assertThat(result.batchRows).hasSize(1);
  }

  @Test
  void withoutCreditCancelIsSeenOnlyAfterTheResult() throws IOException {
    Result result = reader.start("SELECT '" + "x".repeat(500) + "' FROM long_sequence(40000)", 0);
    reader.cancel();
    assertThat(reader.finish(result).end).isEqualTo("RESULT_END 399 40000");
  }

  @Test
  void secondRequestIsRefusedAndTheFirstGoesOn() throws IOException {
    Result first = reader.start("SELECT x FROM long_sequence(150)", 1);
    reader.next(first);
    Result second = reader.query("SELECT 1");
    assertThat(second.end).startsWith("QUERY_ERROR 5");
    assertThat(second.requestId).isEqualTo(2);
    reader.credit(100_000);
    reader.assertSilent();
    reader.send(new Bytes().u8(0x15).fixed(8, 1).varint(100_000).toArray());
    assertThat(reader.finish(first).lines()).hasSize(150);
  }

  @Test
  void longQueryStallsNobodyAndEndsWithItsConnection() throws IOException {
    await().until(() -> stats.activeQueries() == 0);
    reader.start(Reader.NEVER_YIELDS, 0);
    await().until(() -> stats.activeQueries() == 1);
    for (int i = 0; i < 8; i++) {
      try (Reader other = server.reader()) {
        assertThat(other.query("SELECT 1").lines()).containsExactly("1");
      }
    }
    reader.close();
    await().until(() -> stats.activeQueries() == 0);
  }

  @Test
  void dictionarySpansQueriesUntilAResetThatWaitsForTheNextBatch() throws IOException {
    String sql = "SELECT 'a'::symbol";
    assertThat(reader.query(sql).newSymbols).isEqualTo(1);
    assertThat(reader.query(sql).newSymbols).isZero();
    assertThat(reader.finish(reader.start("BEGIN", 0, new Bytes().u8(0, 1))).cacheResets).isZero();
    Result afterReset = reader.query(sql);
    assertThat(afterReset.cacheResets).isEqualTo(1);
    assertThat(afterReset.newSymbols).isEqualTo(1);
  }

  @Test
  void compressesOnlyBatchesThatShrink() throws IOException {
    try (Reader zstd = server.reader("X-QWP-Accept-Encoding: br, ZSTD;level=22, raw")) {
      assertThat(zstd.headers).containsEntry("X-QWP-Content-Encoding", "zstd;level=9");
      Result result = zstd.query("SELECT x FROM long_sequence(16385)");
      assertThat(result.batchFlags).containsExactly(0x1C, 0x0C);
      assertThat(result.lines()).startsWith("1", "2").endsWith("16384", "16385");
    }
  }

  @Test
  void urlParametersStandInForHeaders() throws IOException {
    String target = "/read/v1?qwp_accept_encoding=zstd%3Blevel%3D5&qwp_max_batch_rows=2";
    try (Reader plain = new Reader(server.connect(), target)) {
      assertThat(plain.serverInfo.getInt(22)).isEqualTo(0x06);
      assertThat(plain.serverInfo.array()).endsWith(1, 5);
      assertThat(plain.query("SELECT x FROM long_sequence(3)").batchRows).containsExactly(2, 1);
    }
  }

  @Test
  void unknownKindDropsTheConnection() throws IOException {
    reader.send(new byte[] {'Q'});
    reader.assertDropped();
  }

  private void execute(String sql) throws IOException {
    assertThat(reader.query(sql).end).startsWith("EXEC_DONE");
  }
}
