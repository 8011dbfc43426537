package io.qwp.client.table.write.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.qwp.client.QwpSender;
import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.Ttl;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.BadRowException;
import io.qwp.client.table.write.internal.spec.TableMismatchException;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableResolutionITCase {
  private static final String TIME = "2024-01-01T00:00:00.000000Z";

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("resolve");

  private WriteSpec.Builder<Consumer<RowWriter>> spec(String fields) {
    return Fields.spec(server.url(), table, fields);
  }

  private void create(String definition) {
    server.execute("CREATE TABLE " + table + definition);
  }

  /** For the fields v and ts. */
  private static Consumer<RowWriter> row(long value) {
    return row -> {
      row.putLong(0, value);
      row.putInstant(1, Instant.parse(TIME));
    };
  }

  private List<List<Object>> rows(String columns) {
    return server.rows(table, "SELECT " + columns + " FROM " + table);
  }

  @Test
  void rowsThatLackColumnsOfAKeyedTableAreRefusedUnlessThoseAreNewAndEmpty() {
    create(
        " (v LONG, ts TIMESTAMP, s SYMBOL, b BOOLEAN, n SHORT, a DOUBLE[], c CHAR, x BINARY, u UUID, m DECIMAL(9, 2), g GEOHASH(2c), ip IPv4)"
            + " TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts)");
    String fields = "v LONG, ts TIMESTAMP";
    assertThatThrownBy(() -> Fields.commit(spec(fields), row(1)))
        .hasMessageContaining("lack its columns [s, b, n, a, c, x, u, m, g, ip]");

    server.execute("INSERT INTO %s (v, ts) VALUES (1, '%s')".formatted(table, TIME));
    server.awaitApplied(table);
    Fields.commit(spec(fields), row(2));
    server.execute("UPDATE " + table + " SET b = true, s = 'kept', a = ARRAY[1.0]");
    server.awaitApplied(table);

    assertThatThrownBy(() -> Fields.commit(spec(fields), row(3)))
        .hasMessageContaining("lack its columns [s, b, a]");
    assertThat(rows("v, b")).containsExactly(List.of(2L, true));
    Fields.commit(spec(fields).lossyValues(Set.of(LossyKind.ERASED_COLUMNS)), row(4));
    assertThat(rows("v, b")).containsExactly(List.of(4L, false));
  }

  @Test
  void aNewTableKeepsIdenticalRowsApartAndThoseOfOtherWriters() {
    Fields.commit(spec("v LONG, ts TIMESTAMP, a DOUBLE[]"), row(1), row(1));
    server.execute(
        "INSERT INTO %s (v, ts) SELECT x, '%s' FROM long_sequence(100)".formatted(table, TIME));

    assertThat(server.count(table)).isEqualTo(102);
    assertThat(Stored.keys(server, table)).isEmpty();
  }

  @Test
  void aPrimaryKeyBecomesTheDedupKeysAndTheLastValueWins() {
    Fields.commit(spec("v LONG, ts TIMESTAMP").primaryKey(List.of("TS")), row(1), row(2));

    assertThat(rows("*")).containsExactly(List.of(2L, TIME));
    assertThat(Stored.keys(server, table)).containsExactly("ts");
  }

  @Test
  void aWeakerGuaranteeCreatesAPlainTableWithItsLayout() {
    Fields.commit(
        spec("v LONG, ts TIMESTAMP, s VARCHAR")
            .exactlyOnce(false)
            .symbolColumns(List.of("S"))
            .layout(new TableLayout(PartitionBy.HOUR, Ttl.parse("12h"), 512, List.of("s"))));

    assertThat(Stored.types(server, table)).containsExactly("v LONG", "ts TIMESTAMP", "s SYMBOL");
    assertThat(
            server.query(
                "SELECT dedup, partitionBy, ttlValue FROM tables() WHERE table_name = '"
                    + table
                    + "'"))
        .containsExactly(List.of(false, "HOUR", 12L));
    assertThat(
            server.query("SELECT symbolCapacity FROM table_columns('" + table + "') WHERE indexed"))
        .containsExactly(List.of(512L));
  }

  @Test
  void aPlainTableNeedsNoPreparationAndKeepsEveryRowOfItsOtherWriters() {
    create("(v LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL");
    String insert = "INSERT INTO %s (v, ts) VALUES (1, '%s')".formatted(table, TIME);
    server.execute(insert);

    Fields.commit(spec("v LONG, ts TIMESTAMP"), row(1), row(1));
    server.execute(insert);
    try (QwpSender sender = QwpSender.fromConfig(server.url())) {
      for (String site : List.of("berlin", "paris", "paris")) {
        sender.table(table).symbol("site", site).longColumn("v", 1).at(Instant.parse(TIME));
      }
    }

    assertThat(server.count(table)).isEqualTo(7);
    assertThat(Stored.keys(server, table)).isEmpty();
  }

  @Test
  void anEngineThatRepeatsRowsIsRefusedAPlainTableWithNoAdviceToKeyItByRowId() {
    create("(v LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL");

    assertThatThrownBy(() -> Fields.commit(spec("v LONG, ts TIMESTAMP, a INT").repeatsRows(true)))
        .isInstanceOf(TableMismatchException.class)
        .hasMessageContaining("at least once")
        .hasMessageNotContaining("_qwp_id");
    assertThat(Stored.types(server, table)).containsExactly("v LONG", "ts TIMESTAMP");
  }

  @Test
  void rowsCannotBringTheIdsByWhichACommitIsLookedUp() {
    assertThatThrownBy(() -> Fields.commit(spec("v LONG, ts TIMESTAMP, _qwp_id LONG")))
        .hasMessageContainingAll("_qwp_id", "Leave that field out");
    assertThat(server.tableExists(table)).isFalse();
  }

  @Test
  void idsAreStampedUnderEveryGuaranteeAndARowsOwnIdIsKept() {
    Fields.commit(spec("v LONG, ts TIMESTAMP").repeatsRows(true));
    Fields.commit(spec("v LONG, ts TIMESTAMP").exactlyOnce(false), row(1), row(1));
    Consumer<RowWriter> own = row(2).andThen(row -> row.putLong(2, 77));
    Fields.commit(spec("v LONG, ts TIMESTAMP, _qwp_id LONG").repeatsRows(true), own, own);

    assertThat(rows("v")).containsExactlyInAnyOrder(List.of(1L), List.of(1L), List.of(2L));
    assertThat(server.queryLong("SELECT _qwp_id FROM " + table + " WHERE v = 2")).isEqualTo(77);
  }

  @Test
  void aDeclaredKeyMustBeTheTables() {
    create("(v LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts, v)");
    assertThatThrownBy(() -> Fields.commit(spec("v LONG, ts TIMESTAMP").primaryKey(List.of("ts"))))
        .isInstanceOf(TableMismatchException.class)
        .hasMessageContainingAll(table, "primary key is [ts]", "deduplicates on [v, ts]");
  }

  @Test
  void columnsMatchInAnyCaseAndNewOnesAreAdded() {
    create(
        "(V INT, Stamp TIMESTAMP) TIMESTAMP(Stamp) PARTITION BY DAY WAL DEDUP UPSERT KEYS(Stamp, V)");
    Fields.commit(
        Fields.spec(
            server.url(), table.toUpperCase(Locale.ROOT), "v LONG, stamp TIMESTAMP, s SYMBOL"),
        row(5).andThen(row -> row.putString(2, "x")));

    assertThat(Stored.types(server, table)).containsExactly("V INT", "Stamp TIMESTAMP", "s SYMBOL");
    assertThat(rows("*")).containsExactly(List.of(5L, TIME, "x"));
  }

  @Test
  void aTypeMismatchNamesTableColumnAndBothTypesAndAltersNothing() {
    create("(price DOUBLE, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts)");
    assertThatThrownBy(() -> Fields.commit(spec("added INT, price VARCHAR, ts TIMESTAMP")))
        .isInstanceOf(TableMismatchException.class)
        .hasMessageContainingAll(table, "'price' is DOUBLE", "VARCHAR");
    assertThat(Stored.types(server, table)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(v LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY BYPASS WAL",
        "(v LONG, ts TIMESTAMP) TIMESTAMP(ts)",
        "(v LONG, ts TIMESTAMP)",
        "(v LONG)"
      })
  void aTableThatCannotTakeWritesIsRefusedWithAdviceThatWorks(String definition) {
    boolean needsRestart = definition.endsWith("WAL");
    try (QwpServer own = needsRestart ? QwpServer.start() : server) {
      own.execute("CREATE TABLE " + table + definition);
      own.execute(
          "INSERT INTO %s VALUES (1%s)".formatted(table, definition.contains("ts") ? ", 0" : ""));
      WriteSpec.Builder<Consumer<RowWriter>> spec =
          Fields.spec(own.url(), table, "v LONG, ts TIMESTAMP");

      String advice = catchThrowable(() -> Fields.commit(spec)).getMessage();
      Pattern.compile("(ALTER|CREATE|RENAME) TABLE[^;.]+")
          .matcher(advice)
          .results()
          .map(MatchResult::group)
          .forEach(own::execute);
      if (needsRestart) {
        assertThat(advice).contains("restart the server");
        own.restart();
      }
      Fields.commit(spec, row(2));

      assertThat(own.rows(table, "SELECT sum(v) FROM " + table)).containsExactly(List.of(3L));
    }
  }

  @Test
  void theOnlyTimestampFeedsADesignatedTimestampOfAnotherName() {
    create("(v LONG, timestamp TIMESTAMP) TIMESTAMP(timestamp) PARTITION BY DAY WAL");
    Fields.commit(spec("v LONG, ts TIMESTAMP").exactlyOnce(false), row(1));
    assertThat(rows("*")).containsExactly(List.of(1L, TIME));
  }

  @Test
  void aChosenTimestampMustBeTheDesignatedOne() {
    create("(ts TIMESTAMP, other TIMESTAMP) TIMESTAMP(other) PARTITION BY DAY WAL");
    assertThatThrownBy(
            () -> Fields.commit(spec("ts TIMESTAMP").timestampColumn("ts").exactlyOnce(false)))
        .hasMessageContainingAll("designated timestamp is 'other'", "'ts'");
  }

  @Test
  void amongSeveralTimestampsTheEventTimeIsDesignatedAndTheClockOnlyOnRequest() {
    Fields.commit(spec("a TIMESTAMP, b TIMESTAMP").eventTimeColumn("b"));
    String other = table + "_clock";
    Fields.commit(
        Fields.spec(server.url(), other, "a TIMESTAMP, b TIMESTAMP").timestampColumn("NOW()"));

    String sql = "SELECT designatedTimestamp FROM tables() WHERE table_name = '%s'";
    assertThat(server.query(sql.formatted(table))).containsExactly(List.of("b"));
    assertThat(server.query(sql.formatted(other))).containsExactly(List.of("timestamp"));
  }

  @Test
  void theWritersClockIsNeverAllThatKeepsTwoRowsApart() {
    create("(v LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts)");

    for (boolean exactlyOnce : new boolean[] {true, false}) {
      assertThatThrownBy(() -> Fields.commit(spec("v LONG").exactlyOnce(exactlyOnce)))
          .isInstanceOf(TableMismatchException.class)
          .hasMessageContainingAll("deduplicates on [ts]", "would replace each other");
    }
    assertThatThrownBy(
            () ->
                Fields.commit(
                    spec("v LONG, ts TIMESTAMP").lossyValues(LossyKind.parse("allow")),
                    row -> row.putLong(0, 1)))
        .isInstanceOf(BadRowException.class)
        .hasMessageContainingAll("'ts'", "dedup keys");
  }

  @Test
  void writersThatStartTogetherAgreeOnOneTable() throws InterruptedException {
    Fields.commit(spec("v LONG, ts TIMESTAMP"));
    String other = table + "_new";
    List<Thread> writers =
        IntStream.range(0, 8)
            .mapToObj(
                i ->
                    new Thread(
                        () ->
                            Fields.commit(
                                Fields.spec(
                                    server.url(),
                                    i < 4 ? table : other,
                                    "v LONG, ts TIMESTAMP, a INT, b SYMBOL"),
                                row(i))))
            .toList();
    writers.forEach(Thread::start);
    for (Thread writer : writers) {
      writer.join();
    }
    assertThat(server.count(table)).isEqualTo(4);
    assertThat(server.count(other)).isEqualTo(4);
  }
}
