package io.qwp.server.ingress;

import static io.qwp.server.support.Message.COMMIT;
import static io.qwp.server.support.Message.POLL;
import static io.qwp.server.support.Message.ROLLBACK;
import static io.qwp.server.support.Message.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import io.qwp.server.engine.ServerStats;
import io.qwp.server.support.Bytes;
import io.qwp.server.support.Message;
import io.qwp.server.support.Message.Column;
import io.qwp.server.support.TestServer;
import io.qwp.server.support.Writer;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireType;
import java.io.IOException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionITCase {
  private final TestServer server = TestServer.shared();
  private final ServerStats stats = server.server.stats();
  private final String table = TestServer.newTableName();
  private final String other = TestServer.newTableName();
  private Writer writer;

  @BeforeEach
  void connect() throws IOException {
    writer = server.writer();
  }

  @AfterEach
  void disconnect() throws IOException {
    writer.close();
  }

  @Test
  void deferredRowsAreUnansweredAndInvisibleUntilAnEmptyMessageCommitsThem() throws IOException {
    writer.send(rows(table, 0, 2).deferred(), rows(table.toUpperCase(), 2, 3).deferred());
    writer.assertSilent();
    assertThat(stats.uncommittedRows(table)).isEqualTo(5);
    assertThat(server.count(table)).isZero();

    writer.send(new byte[0]);

    assertThat(writer.assertOk(2)).containsExactly(entry(table, 1L));
    assertThat(server.count(table)).isEqualTo(5);
    assertThat(stats.commits(table)).isEqualTo(1);
  }

  @Test
  void rollbackDiscardsRowsButKeepsTheDictionaryAndNewColumns() throws IOException {
    writer.send(rows(table, 0, 1).committing());
    writer.assertOk(0);
    writer.send(Message.delta(0, "a", "b").block(table, 1, Column.symbols("s", 0)).deferred());
    writer.send(ROLLBACK);
    assertThat(writer.assertOk(2)).containsExactly(entry(table, 2L));

    writer.send(Message.delta(2).block(table, 2, Column.symbols("s", 1, 0)).committing());

    writer.assertOk(3);
    assertThat(server.csv(table, "v, s")).containsExactly("0,", ",b", ",a");
  }

  @Test
  void symbolsKeepTheirTextFromOneTransactionToTheNext() throws IOException {
    writer.send(Message.delta(0, "a", "b").block(table, 2, Column.symbols("s", 0, 1)).committing());
    writer.assertOk(0);
    writer.send(
        Message.delta(1, "b", "c").block(table, 3, Column.symbols("s", 2, 1, 2)).deferred());
    Bytes ownDictionary = new Bytes().varint(2).string("x").string("y").u8(1, 0);
    writer.send(
        new Message().block(table, 2, Column.of("s", WireType.SYMBOL, ownDictionary)).committing());
    writer.assertOk(2);
    assertThat(server.csv(table, "s")).containsExactly("a", "b", "c", "b", "c", "y", "x");
  }

  @Test
  void newSymbolMayEndAWalPage() throws IOException {
    int keysInAPage = 256 * 1024 / Integer.BYTES;
    Column padding = Column.symbols("s", new int[keysInAPage - 1]);
    writer.send(Message.delta(0, "a", "b").block(table, keysInAPage - 1, padding).deferred());
    writer.send(Message.delta(2).block(table, 1, Column.symbols("s", 1)).committing());
    writer.assertOk(1);
    assertThat(server.csv(table, "s")).hasSize(keysInAPage).endsWith("a", "b");
  }

  @Test
  void blocksOutOfTimeOrderAreSortedAndDeduplicated() throws IOException {
    server.execute(
        "CREATE TABLE %s (v LONG, t TIMESTAMP) TIMESTAMP(t) PARTITION BY DAY DEDUP UPSERT KEYS(t)"
            .formatted(table));
    writer.send(rows(table, 3, 2).deferred(), rows(table, 0, 4).deferred(), COMMIT);
    writer.assertOk(2);
    assertThat(server.csv(table, "v")).containsExactly("0", "1", "2", "3", "4");
  }

  @Test
  void largeAndSmallBlocksShareAColumnFileAcrossPagesAndARollback() throws IOException {
    int count = 70_000;
    String[] symbols = IntStream.range(0, 20_000).mapToObj(id -> "s" + id).toArray(String[]::new);
    long[] values = LongStream.range(1, count + 1).toArray();
    Column[] large = {
      Column.longs("v", values),
      Column.symbols("s", IntStream.rangeClosed(1, count).map(v -> v % symbols.length).toArray()),
      Column.timestamps(values)
    };
    writer.send(Message.delta(0, symbols).block(table, count, large).deferred(), ROLLBACK);
    writer.assertOk(1);

    writer.send(rows(table, 0, 1).deferred());
    writer.send(Message.delta(0).block(table, count, large).deferred());
    writer.send(rows(table, count + 1, 1).committing());

    writer.assertOk(4);
    String matches = "sum(CASE WHEN s = 's' || (v % 20000) AND v = timestamp::long THEN 1 END)";
    assertThat(server.csv(table, "count(), max(v), " + matches))
        .containsExactly("70002,70001,70000");
  }

  @Test
  void disconnectDiscardsOpenRows() throws IOException {
    writer.send(rows(table, 0, 2).deferred());
    writer.assertSilent();
    writer.close();
    await().until(() -> stats.uncommittedRows(table) == 0);
    try (Writer next = server.writer()) {
      next.send(rows(table, 7, 1).committing());
      next.assertOk(0);
    }
    assertThat(server.csv(table, "v")).containsExactly("7");
  }

  @Test
  void nackDiscardsOpenRowsAndSilencesLaterFrames() throws IOException {
    writer.send(rows(table, 0, 2).deferred(), new byte[] {1}, COMMIT, ROLLBACK);
    writer.assertRejected(1, Status.PARSE_ERROR);
    writer.send(rows(table, 2, 1).committing());
    writer.assertSilent();
    assertThat(stats.uncommittedRows(table)).isZero();
    assertThat(server.count(table)).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {0x02, 0x10, 0x40, 0x80})
  void unknownFlagIsRefused(int flag) throws IOException {
    writer.send(rows(table, 0, 1).flags(flag).deferred());
    assertThat(writer.assertRejected(0, Status.PARSE_ERROR)).contains("unknown flags");
  }

  @Test
  void symbolIdCannotBeRedefined() throws IOException {
    writer.send(Message.delta(0, "a").deferred(), Message.delta(0, "b").deferred());
    assertThat(writer.assertRejected(1, Status.PARSE_ERROR)).contains("second meaning");
  }

  @Test
  void deltaPastTheDictionaryIsAGap() throws IOException {
    writer.send(Message.delta(1).deferred());
    writer.assertRejected(0, Status.DICTIONARY_GAP);
  }

  @Test
  void symbolIdOutsideTheDictionaryIsRefused() throws IOException {
    writer.send(Message.delta(0, "a").block(table, 1, Column.symbols("s", 1)).committing());
    writer.assertRejected(0, Status.PARSE_ERROR);
  }

  @Test
  void pollNeedsDurableAcks() throws IOException {
    writer.send(POLL);
    writer.assertRejected(0, Status.PARSE_ERROR);
  }

  @Test
  void openRowsFollowAnotherSessionsAlterTable() throws IOException {
    writer.send(rows(table, 0, 1).committing(), rows(table, 1, 1).deferred());
    writer.assertOk(0);
    writer.assertSilent();
    server.execute("ALTER TABLE " + table + " RENAME COLUMN v TO old");
    writer.send(rows(table, 2, 1).committing());
    writer.assertOk(2);
    assertThat(server.csv(table, "old, v")).containsExactly("0,", "1,", ",2");
  }

  @Test
  void commitSkipsADroppedTableAndStoresTheOthers() throws IOException {
    writer.send(rows(table, 0, 1).andRows(other, 0, 1).deferred());
    writer.assertSilent();
    server.execute("DROP TABLE " + table);
    writer.send(COMMIT);
    writer.assertRejected(1, Status.WRITE_ERROR);
    assertThat(server.count(other)).isEqualTo(1);
  }

  @Test
  void droppedTableIsCreatedAgainWhenNoRowsWereOpen() throws IOException {
    writer.send(rows(table, 0, 2).committing());
    writer.assertOk(0);
    server.execute("DROP TABLE " + table);
    writer.send(rows(table, 5, 1).committing());
    writer.assertOk(1);
    assertThat(server.csv(table, "v")).containsExactly("5");
  }

  @Test
  void commitIntoARenamedTableFails() throws IOException {
    writer.send(rows(table, 0, 1).deferred());
    writer.assertSilent();
    server.execute("RENAME TABLE " + table + " TO " + other);
    writer.send(rows(table, 1, 1).deferred(), COMMIT);
    writer.assertRejected(2, Status.INTERNAL_ERROR);
    assertThat(server.count(other)).isZero();
  }

  @Test
  void openRowsAreCommittedIntoARenamedTableOnceItsNameIsTaken() throws IOException {
    writer.send(rows(table, 0, 1).deferred());
    writer.assertSilent();
    server.execute("RENAME TABLE " + table + " TO " + other);
    server.execute("CREATE TABLE " + table + " (LIKE " + other + ")");
    writer.send(rows(table, 1, 1).deferred(), ROLLBACK);
    writer.assertOk(2);
    assertThat(server.count(other)).isEqualTo(1);
    assertThat(server.count(table)).isZero();
  }
}
