package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.RowsSetAsideException;
import io.qwp.client.error.TransactionTooLargeException;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.journal.Journals;
import io.qwp.client.sender.internal.FrameSender;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.UndeliveredRow;
import io.qwp.server.settings.Profile;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import io.qwp.testkit.ScriptedServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a row that the server refuses, and of the rows around it. */
class RejectedRowsITCase {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final long OUT_OF_RANGE = 1L << 40;

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("rejected");
  private final List<ErrorEvent> errors = new CopyOnWriteArrayList<>();

  @AutoClose private final ScriptedServer down = ScriptedServer.start().refuseWith(503);
  @TempDir private Path sfDir;

  @BeforeEach
  void createTable() {
    server.execute(
        "CREATE TABLE %s (id LONG, sym SYMBOL, v INT, u UUID, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(table));
  }

  @Test
  void aSenderThatEndsHandsBackEveryRowThatWasNotStored() {
    QwpException failure;
    try (FaultProxy proxy = FaultProxy.to(server)) {
      QwpSender sender = sender(proxy.url() + "auto_flush_rows=10;");
      write(sender, 0, 10, id -> false);
      sender.drain(PATIENCE);
      proxy.holdReplies(true);
      write(sender, 10, 45, id -> id == 12);
      proxy.heal();

      failure = catchThrowableOfType(QwpException.class, () -> sender.drain(PATIENCE));
      sender.close();
      assertThat(sender.undeliveredRows()).isEqualTo(failure.undeliveredRows());
    }

    assertThat(failure).isInstanceOf(FrameRejectedException.class).hasMessageContaining("35 rows");
    assertThat(ids(failure.undeliveredRows())).isEqualTo(range(10, 45));
    assertThat(stored()).isEqualTo(range(0, 10));
    try (QwpSender again = sender(server.url())) {
      failure.undeliveredRows().forEach(row -> again.resend(row.with("V", QwpType.INT, 1)));
    }
    assertThat(stored()).isEqualTo(range(0, 45));
    assertEachRowKeptItsSymbolAndTime();
  }

  @Test
  void aStrictSenderHandsBackWhatWasNeverCommitted() {
    QwpSender sender = sender(server.url() + "transaction=strict;auto_flush_rows=10;");
    write(sender, 0, 5, id -> false);
    sender.flush();
    write(sender, 5, 30, id -> false);
    sender.close();

    assertThat(ids(sender.undeliveredRows())).isEqualTo(range(5, 30));
    assertThat(stored()).isEqualTo(range(0, 5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"transaction=off;", "transaction=on;", "delta_symbols=off;"})
  void aJournalSetsBadRowsAsideAndDeliversTheRest(String keys) {
    LongPredicate isBad = id -> id == 0 || (id >= 40 && id < 45) || id == 99 || id == 150;
    QwpSender sender = journalled("auto_flush_rows=50;" + keys);
    write(sender, 0, 200, isBad);

    assertThatExceptionOfType(RowsSetAsideException.class)
        .isThrownBy(sender::close)
        .withMessageContaining("8 rows are set aside");
    List<UndeliveredRow> aside = Journals.readRejected(sfDir);
    assertThat(ids(aside)).isEqualTo(range(0, 200).stream().filter(isBad::test).toList());
    assertThat(aside).allMatch(row -> row.reason().contains(Long.toString(OUT_OF_RANGE)));
    assertThat(stored()).isEqualTo(range(0, 200).stream().filter(isBad.negate()::test).toList());

    try (QwpSender next = journalled("")) {
      aside.forEach(row -> next.resend(row.with("v", QwpType.INT, null)));
    }
    assertThat(stored()).isEqualTo(range(0, 200));
    assertEachRowKeptItsSymbolAndTime();
  }

  @Test
  void aStrictTransactionIsSetAsideWholeAndTheSenderGoesOn() {
    try (QwpSender sender = journalled("transaction=strict;auto_flush_rows=10;flush_wait=ack;")) {
      write(sender, 0, 25, id -> id == 12);
      // Twice refused, the transaction is held until its end.
      await().atMost(PATIENCE).until(() -> sender.metrics().delivery().reconnects() >= 2);
      write(sender, 25, 35, id -> false);
      assertThatExceptionOfType(RowsSetAsideException.class)
          .isThrownBy(sender::flush)
          .satisfies(e -> assertThat(ids(Journals.readRejected(e.path()))).isEqualTo(range(0, 35)));

      write(sender, 35, 40, id -> false);
      sender.flush();
    }
    assertThat(stored()).isEqualTo(range(35, 40));
  }

  @Test
  void aRejectedTransactionThatIsThenRolledBackLeavesNothing() {
    QwpServer withRollback = QwpServer.shared(Profile.ROLLBACK);
    withRollback.execute(
        "CREATE TABLE %s (v INT, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(table));
    try (QwpSender sender =
        sender(withRollback.url() + "transaction=strict;auto_flush_rows=1;sf_dir=" + sfDir + ";")) {
      write(sender, 0, 1, id -> true);
      await().atMost(PATIENCE).until(() -> sender.metrics().delivery().reconnects() >= 2);
      sender.rollback();
      write(sender, 1, 2, id -> false);
      sender.flush();
    }
    assertThat(withRollback.count(table)).isOne();
    assertThat(Journals.listRejected(sfDir)).isEmpty();
  }

  @Test
  void aColumnOrATableThatIsRefusedAsSuchCostsAFewConnections() {
    String plain = QwpServer.uniqueTable("nonwal");
    server.execute("CREATE TABLE %s (id LONG, ts TIMESTAMP) TIMESTAMP(ts)".formatted(plain));
    long connections = server.stats().acceptedConnections();
    QwpSender sender = journalled("auto_flush_rows=5000;");
    for (long id = 0; id < 1000; id++) {
      sender.table(plain).longColumn("id", id).atNow();
      sender.table(table).longColumn("id", id);
      if (id % 2 == 1) {
        sender.doubleColumn("u", id);
      }
      sender.atNow();
    }

    assertThatExceptionOfType(RowsSetAsideException.class)
        .isThrownBy(sender::close)
        .satisfies(e -> assertThat(e.rowCount()).isEqualTo(1500));
    assertThat(server.stats().acceptedConnections() - connections).isLessThan(20);
    assertThat(stored()).isEqualTo(range(0, 1000).stream().filter(id -> id % 2 == 0).toList());
  }

  @Test
  void theSearchCommitsNothingUnderAHiddenRowCapAndAStrictSenderKnowsThatCap() {
    try (QwpServer capped = QwpServer.start(s -> s.maxUncommittedRows(7))) {
      capped.execute(
          "CREATE TABLE %s (id LONG, v INT, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
              .formatted(table));
      QwpSender sender = sender(capped.url() + "sf_dir=" + sfDir + ";");
      write(sender, 0, 60, id -> id == 50);
      assertThatExceptionOfType(RowsSetAsideException.class).isThrownBy(sender::close);
      assertThat(capped.count(table)).isEqualTo(59);

      try (QwpSender strict = sender(capped.url() + "transaction=strict;auto_flush_rows=1;")) {
        assertThatExceptionOfType(TransactionTooLargeException.class)
            .isThrownBy(() -> write(strict, 100, 107, id -> false));
      }
      assertThat(capped.count(table)).isEqualTo(59);

      capped.restart(s -> s.readOnly(true));
      QwpSender refused = sender(capped.url() + "sender_id=kept;sf_dir=" + sfDir + ";");
      write(refused, 200, 203, id -> false);
      assertThatExceptionOfType(FrameRejectedException.class)
          .as("a server that takes no writes condemns no row")
          .isThrownBy(refused::close)
          .isNotInstanceOf(RowsSetAsideException.class);
      assertThat(Journals.readRejected(sfDir)).hasSize(1);
      assertThat(Journals.listSlots(sfDir)).containsExactly(sfDir.resolve("kept"));
    }
  }

  @Test
  void aBadRowOfAnEarlierRunFailsNoLaterOneAndADrainerSetsItAsideToo() {
    for (String slot : List.of("default", "orphan")) {
      long first = slot.equals("default") ? 0 : 10;
      try (QwpSender offline = offline("sender_id=" + slot + ";")) {
        write(offline, first, first + 3, id -> id % 10 == 1);
      }
    }
    try (QwpSender sender = journalled("drain_orphans=on;")) {
      write(sender, 20, 21, id -> false);
      await().atMost(PATIENCE).until(() -> server.count(table) == 4);
    }

    assertThat(stored()).containsExactly(0L, 2L, 10L, 12L, 20L);
    assertThat(ids(Journals.readRejected(sfDir))).containsExactly(1L, 11L);
    await()
        .atMost(PATIENCE)
        .until(() -> errors.stream().filter(e -> e.quarantinePath().isPresent()).count() == 2);
  }

  @Test
  void aDamagedFrameCostsItsTransactionWhoseOtherRowsAreSetAside() throws IOException {
    try (QwpSender offline = offline("transaction=strict;auto_flush_rows=10;")) {
      for (long first = 0; first < 90; first += 30) {
        write(offline, first, first + 30, id -> false);
        offline.flush();
      }
    }
    Path segment = sfDir.resolve("default/sf-0000000000000000.sfa");
    byte[] bytes = Files.readAllBytes(segment);
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("s45")] ^= 1;
    Files.write(segment, bytes);

    offline("").close();
    journalled("").close();

    assertThat(stored()).isEqualTo(range(0, 90).stream().filter(id -> id / 30 != 1).toList());
    assertThat(ids(Journals.readRejected(sfDir)))
        .isEqualTo(range(30, 60).stream().filter(id -> id / 10 != 4).toList());
    assertEachRowKeptItsSymbolAndTime();
  }

  @Test
  void aHandlerTakesTheBadRowsOfEncodedFramesOrEndsTheSender() {
    List<UndeliveredRow> handled = new CopyOnWriteArrayList<>();
    QwpSenderBuilder builder = QwpSender.builder(server.url() + "sf_dir=" + sfDir + ";");
    FrameSender failing =
        builder
            .onRejectedRow(
                row -> {
                  throw new QwpException("no bad rows, please");
                })
            .buildFrameSender();
    TableBuffer rows = new TableBuffer(table, new SymbolInterner());
    for (long id = 0; id < 3; id++) {
      rows.column("id", QwpType.LONG).appendLong(id);
      rows.column("v", QwpType.LONG).appendLong(id == 1 ? OUT_OF_RANGE : id);
      rows.commitRow();
    }
    failing.send(failing.encoder().encode(rows, 0, false));
    assertThatThrownBy(failing::close).hasMessage("no bad rows, please");

    builder.onRejectedRow(handled::add).buildFrameSender().close();

    assertThat(ids(handled)).containsExactly(1L);
    assertThat(stored()).containsExactly(0L, 2L);
    assertThat(Journals.listRejected(sfDir)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void inAPoolARejectionReachesItsBorrowerAndNobodyElse(boolean hasJournal) {
    String keys = "sender_pool_max=1;query_pool_min=0;" + (hasJournal ? "sf_dir=" + sfDir : "");
    try (QwpClient pool = QwpClient.fromConfig(server.url() + keys)) {
      lease(pool, 0, false);
      FrameRejectedException failure =
          catchThrowableOfType(FrameRejectedException.class, () -> lease(pool, 1, true));
      lease(pool, 2, false);

      assertThat(stored()).containsExactly(0L, 2L);
      assertThat(ids(hasJournal ? Journals.readRejected(sfDir) : failure.undeliveredRows()))
          .containsExactly(1L);
    }
  }

  @Test
  void rowsQueuedInAnOutageDoNotDependOnAnotherBorrowersBadRow() {
    try (FaultProxy proxy = FaultProxy.to(server)) {
      proxy.refuse(true);
      QwpClient pool =
          QwpClient.fromConfig(
              proxy.url() + "lazy_connect=on;sender_pool_max=1;reconnect_max_backoff_millis=20;");
      for (long id = 0; id < 5; id++) {
        lease(pool, id, id == 1 || id == 3);
      }
      proxy.heal();
      await().atMost(PATIENCE).until(() -> server.count(table) == 3);
      lease(pool, 5, false);

      assertThatExceptionOfType(QwpException.class)
          .as("nobody has heard of the rows")
          .isThrownBy(pool::close)
          .satisfies(e -> assertThat(ids(e.undeliveredRows())).containsExactly(1L, 3L));
      assertThat(pool.takeUndeliveredRows()).isEmpty();
    }
    assertThat(stored()).containsExactly(0L, 2L, 4L, 5L);
  }

  @Test
  void aPoolsHandlerTakesTheBadRowAndTheLeasesOthersAreStored() {
    List<UndeliveredRow> refused = new CopyOnWriteArrayList<>();
    try (QwpClient pool = QwpClient.builder(server.url()).onRejectedRow(refused::add).build();
        QwpSender sender = pool.borrowSender()) {
      write(sender, 0, 3, id -> id == 1);
    }

    assertThat(ids(refused)).containsExactly(1L);
    assertThat(stored()).containsExactly(0L, 2L);
  }

  @Test
  void aStrictLeaseHandsBackWhatItsCloseDiscards() {
    try (QwpClient pool = QwpClient.fromConfig(server.url() + "auto_flush=off;")) {
      QwpSender sender = pool.borrowSender();
      write(sender, 0, 2, id -> false);
      sender.close();

      assertThat(ids(sender.undeliveredRows())).containsExactly(0L, 1L);
    }
  }

  @Test
  void aPoolWithJournalsGrowsDuringAnOutage() {
    try (FaultProxy proxy = FaultProxy.to(server);
        QwpClient pool =
            QwpClient.fromConfig(proxy.url() + "reconnect_max_backoff_millis=20;sf_dir=" + sfDir)) {
      try (QwpSender first = pool.borrowSender()) {
        proxy.refuse(true);
        write(first, 0, 1, id -> false);
        assertTimeoutPreemptively(PATIENCE, () -> lease(pool, 1, false));
      }
      proxy.heal();
    }

    assertThat(stored()).containsExactly(0L, 1L);
  }

  @Test
  void theSearchCreatesNoTableInWhichANumberWouldPassForTheTime() {
    server.stats(); // Skips an outside server, whose answer to this row is unknown.
    String missing = QwpServer.uniqueTable("missing");
    QwpSender sender = journalled("");
    record Reading(long timestamp) {}
    sender
        .writer(missing, RowSchema.builder(Reading.class).atNow().build())
        .write(new Reading(1_700_000_000_000L));

    assertThatExceptionOfType(RowsSetAsideException.class).isThrownBy(sender::close);
    assertThat(Journals.readRejected(sfDir.resolve("default"))).hasSize(1);
    assertThat(server.tableExists(missing)).isFalse();
  }

  private void lease(QwpClient pool, long id, boolean isBad) {
    try (QwpSender sender = pool.borrowSender()) {
      write(sender, id, id + 1, any -> isBad);
    }
  }

  private QwpSender sender(String url) {
    return QwpSender.builder(url + "auto_flush_interval=off;reconnect_max_backoff_millis=5;")
        .onError(errors::add)
        .build();
  }

  private QwpSender journalled(String keys) {
    return sender(server.url() + "sf_dir=" + sfDir + ";" + keys);
  }

  private QwpSender offline(String keys) {
    return sender(
        "%ssf_dir=%s;initial_connect_retry=async;close_flush_timeout_millis=0;%s"
            .formatted(down.url(), sfDir, keys));
  }

  private void write(QwpSender sender, long from, long to, LongPredicate isBad) {
    for (long id = from; id < to; id++) {
      sender
          .table(table)
          .longColumn("id", id)
          .symbol("sym", "s" + id)
          .longColumn("v", isBad.test(id) ? OUT_OF_RANGE : id)
          .at(id, ChronoUnit.MICROS);
    }
  }

  private List<Long> stored() {
    return server.rows(table, "SELECT id FROM " + table + " ORDER BY id").stream()
        .map(row -> (Long) row.get(0))
        .toList();
  }

  private void assertEachRowKeptItsSymbolAndTime() {
    String sql = "SELECT count() FROM %s WHERE sym::string != concat('s', id) OR ts::long != id";
    assertThat(server.queryLong(sql.formatted(table))).isZero();
  }

  private static List<Long> ids(List<UndeliveredRow> rows) {
    return rows.stream().map(row -> (Long) row.values().get("id")).toList();
  }

  private static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }
}
