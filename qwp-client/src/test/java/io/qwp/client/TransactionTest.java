package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.qwp.client.codec.Frame;
import io.qwp.client.config.Keys;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.error.SenderException.Reason;
import io.qwp.client.error.TransactionTooLargeException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest extends SenderTestBase {
  private static final String STRICT = "transaction=strict;auto_flush_rows=10;";
  private static final String LENIENT = "transaction=on;auto_flush_rows=10;";

  @TempDir private Path directory;

  @Test
  void aSenderWithNoTriggerIsStrictHoweverThatIsSpelled() {
    for (QwpSenderBuilder builder :
        List.of(
            builder("auto_flush=off;"),
            builder("auto_flush_rows=off;auto_flush_interval=off;"),
            builder("").set(Keys.AUTO_FLUSH_ROWS, 0))) {
      try (QwpSender sender = builder.build()) {
        write(sender, 0, 3);
      }
    }
    assertThat(server.ids()).isEmpty();
    assertThat(log.linesWith("Discarding 3 rows")).hasSize(3);

    try (QwpSender sender = sender("auto_flush=off;transaction=on;")) {
      write(sender, 0, 3);
    }
    assertThat(server.ids()).isEqualTo(range(0, 3));
    assertThatExceptionOfType(QwpConfigException.class)
        .isThrownBy(() -> sender("auto_flush=off;transaction=off;"));
    assertThatExceptionOfType(QwpConfigException.class)
        .isThrownBy(() -> sender("auto_flush=off;auto_flush_rows=5;"));
  }

  @Test
  void rollbackWithoutATransactionIsRefusedAndDropsNothing() {
    try (QwpSender sender = sender("")) {
      write(sender, 0, 1);
      assertThatIllegalStateException()
          .isThrownBy(sender::rollback)
          .withMessageContaining("transaction=");
    }
    assertThat(server.ids()).containsExactly(0L);
  }

  @Test
  void lenientRowsAreInvisibleUntilAFlushOrACloseCommits() {
    try (QwpSender sender = sender(LENIENT)) {
      write(sender, 0, 20);
      await(() -> server.frames().size() == 2);
      assertThat(server.ids()).isEmpty();
      flushAndDrain(sender);
      assertThat(server.ids()).isEqualTo(range(0, 20));
      write(sender, 20, 35);
    }

    assertThat(server.ids()).isEqualTo(range(0, 35));
    assertThat(server.commits()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLenientTransactionThatOutgrowsTheBufferCommitsInParts(boolean journal) {
    try (QwpSender sender = sender(LENIENT + smallBuffer(journal))) {
      write(sender, 0, 1000);
      assertThat(log.linesWith("committed in parts"))
          .singleElement()
          .asString()
          .contains("sf_max_total_bytes");
      sender.rollback();
      assertThat(log.linesWith("already committed stay")).hasSize(1);
    }

    List<Long> ids = server.ids();
    assertThat(ids).hasSizeBetween(500, 999).isEqualTo(range(0, ids.size()));
  }

  @Test
  void aStrictTransactionSpansFramesAndTablesAndCommitsOnce() {
    server.maxFrameBytes(1000);
    try (QwpSender sender = sender("auto_flush=off;")) {
      write(sender, 0, 500);
      sender.table("u").atNow();
      await(() -> server.frames().size() > 5);
      assertThat(server.commits()).isZero();
      flushAndDrain(sender);
      write(sender, 500, 1000);
    }

    assertThat(server.ids()).isEqualTo(range(0, 500));
    assertThat(server.commits()).isEqualTo(2);
    assertThat(log.linesWith("Discarding")).singleElement().asString().contains("WARN", "500 rows");
  }

  @Test
  void aStrictCloseDuringAnOutageDoesNotWaitForDiscardedRows() {
    try (QwpSender sender = sender(STRICT)) {
      startOutage(sender);
      write(sender, 0, 25);
    }
    assertThat(log.linesWith("unacknowledged")).isEmpty();
  }

  @Test
  void strictRefusesTheRowThatWouldReachTheServersCapInAnySpellingOfTheTable() {
    server.maxUncommittedRows(25);
    try (QwpSender sender = sender(STRICT)) {
      write(sender, 0, 24);
      assertThatExceptionOfType(TransactionTooLargeException.class)
          .isThrownBy(() -> sender.table("T").longColumn("id", 24).atNow())
          .withMessageContainingAll("qwp.max.uncommitted.rows", "24 rows");
      sender.table("other").atNow();
      flushAndDrain(sender);
      write(sender, 24, 48);
      sender.rollback();
      write(sender, 24, 48);
      sender.flush();
    }

    assertThat(server.ids()).isEqualTo(range(0, 48));
    assertThat(server.commits()).isEqualTo(3);
  }

  @Test
  void aStrictTransactionIsNotReplayedOnAServerThatWouldSplitIt() {
    try (QwpSender sender = sender(STRICT)) {
      startOutage(sender);
      write(sender, 0, 15);
      sender.table("u").atNow();
      write(sender, 15, 30);
      sender.flush();
      server.maxUncommittedRows(30).comeBack();

      assertThatExceptionOfType(TransactionTooLargeException.class)
          .isThrownBy(() -> sender.drain(PATIENCE))
          .withMessageContainingAll("table 't'", "qwp.max.uncommitted.rows");
    }
    assertThat(server.commits()).isZero();
  }

  @Test
  void anOpenTransactionThatANewServerWouldSplitCanStillBeRolledBack() {
    try (QwpSender sender = sender(STRICT)) {
      startOutage(sender);
      write(sender, 0, 30);
      server.maxUncommittedRows(15).comeBack();
      await(() -> server.frames().size() == 1);
      sender.rollback();
      write(sender, 30, 31);
      sender.flush();
    }
    assertThat(server.ids()).containsExactly(30L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void strictRefusesTheRowThatWouldOutgrowTheBufferAndCanStillCommit(boolean journal) {
    AtomicLong accepted = new AtomicLong();
    try (QwpSender sender = sender(STRICT + smallBuffer(journal))) {
      assertThatExceptionOfType(TransactionTooLargeException.class)
          .isThrownBy(
              () -> {
                for (; accepted.get() < 1000; accepted.incrementAndGet()) {
                  write(sender, accepted.get(), accepted.get() + 1);
                }
              })
          .withMessageMatching(".*would reach \\d+ bytes.*sf_max_total_bytes.*");
      flushAndDrain(sender);
      write(sender, accepted.get(), accepted.get() + 1);
      sender.flush();
    }

    assertThat(server.ids()).hasSizeGreaterThan(100).isEqualTo(range(0, accepted.get() + 1));
    assertThat(server.commits()).isEqualTo(2);
  }

  @Test
  void aStrictBatchThatOnlyFitsUnsplitIsKeptAndNothingOfItIsSent() {
    server.maxFrameBytes(500);
    try (QwpSender sender =
        sender(
            "transaction=strict;auto_flush_rows=4;auto_flush_bytes=off;sf_max_total_bytes=2000;")) {
      for (String table : List.of("a", "b", "c", "d")) {
        sender.table(table).stringColumn("v", "x".repeat(400)).atNow();
      }
      assertThatExceptionOfType(TransactionTooLargeException.class)
          .isThrownBy(() -> write(sender, 0, 1));
      assertThatExceptionOfType(TransactionTooLargeException.class).isThrownBy(sender::flush);

      assertThat(sender.metrics().pendingRows()).isEqualTo(4);
      assertThat(sender.publishedSequence()).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {STRICT, LENIENT})
  void rollbackAndResetDropSentAndStagedRowsAndKeepTheConnection(String keys) {
    try (QwpSender sender = sender(keys)) {
      write(sender, 0, 5);
      sender.rollback();
      assertThat(sender.publishedSequence()).isEqualTo(-1);
      write(sender, 0, 15);
      sender.rollback();
      write(sender, 0, 15);
      sender.reset();
      write(sender, 100, 101);
      sender.flush();
    }

    assertThat(server.ids()).containsExactly(100L);
    assertThat(server.frames()).filteredOn(Frame::isRollback).hasSize(2);
    assertThat(server.scripted().requests())
        .singleElement()
        .satisfies(
            request -> assertThat(request.header("X-QWP-Request-Rollback")).isEqualTo("true"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRollbackDuringAnOutageHoldsOnWhicheverServerComesNext(boolean nextHasRollback) {
    try (QwpSender sender = sender(STRICT)) {
      sender.table("t").symbol("s", "defined by a discarded row").atNow();
      write(sender, 0, 15);
      await(() -> server.frames().size() == 1);
      startOutage(sender);
      sender.rollback();
      write(sender, 0, 15);
      sender.rollback();
      sender.table("t").longColumn("id", 100).symbol("s", "defined by a discarded row").atNow();
      sender.flush();
      server.rollback(nextHasRollback).comeBack();
    }

    assertThat(server.rows("t"))
        .singleElement()
        .satisfies(
            row -> assertThat(row.values()).containsExactly("defined by a discarded row", 100L));
  }

  @Test
  void aRecoveredJournalsRollbackHoldsOnAServerWithoutIt() {
    String journal = "sf_dir=" + directory + ";";
    try (QwpSender sender = sender(STRICT + journal + "close_flush_timeout_millis=0;")) {
      startOutage(sender);
      write(sender, 0, 15);
      sender.rollback();
      write(sender, 100, 101);
      sender.flush();
    }
    server.rollback(false).comeBack();
    sender(journal).close();

    assertThat(server.ids()).containsExactly(100L);
  }

  @Test
  void discardingSentRowsOnAServerWithoutRollbackEndsTheSender() {
    server.rollback(false);
    for (boolean reset : new boolean[] {false, true}) {
      try (QwpSender sender = sender(STRICT)) {
        write(sender, 0, 5);
        sender.rollback();
        write(sender, 0, 1);
        sender.flush();
        write(sender, 10, 25);
        (reset ? (Runnable) sender::reset : (Runnable) sender::rollback).run();

        assertFails(Reason.TRANSACTION_ABORTED, () -> write(sender, 0, 1));
        assertFails(Reason.TRANSACTION_ABORTED, sender::flush);
      }
    }

    assertThat(server.ids()).containsExactly(0L, 0L);
    assertThat(log.linesWith("Discarding")).isEmpty();
  }

  @Test
  void aReturnedStrictLeaseWarnsOnceAndIsRetiredOnlyWhereTheServerLacksRollback() {
    for (boolean rollback : new boolean[] {true, false}) {
      server.rollback(rollback);
      try (QwpClient pool =
          QwpClient.fromConfig(server.url() + STRICT + NO_INTERVAL + "query_pool_min=0;")) {
        try (QwpSender forgetful = pool.borrowSender()) {
          write(forgetful, 10, 25);
        }
        try (QwpSender next = pool.borrowSender()) {
          write(next, 0, 1);
          flushAndDrain(next);
          assertThat(next.publishedSequence())
              .as("frames of earlier borrowers")
              .isEqualTo(rollback ? 2 : 0);
        }
      }
    }

    assertThat(server.ids()).containsExactly(0L, 0L);
    assertThat(log.linesWith("Discarding")).hasSize(2).allMatch(line -> line.contains("15 rows"));
  }

  @Test
  void aLenientResetOnAServerWithoutRollbackLeavesTheSentRowsToCommit() {
    server.rollback(false);
    try (QwpSender sender = sender(LENIENT)) {
      write(sender, 0, 15);
      sender.reset();
      sender.flush();
    }
    assertThat(server.ids()).isEqualTo(range(0, 10));
  }

  private String smallBuffer(boolean journal) {
    return journal
        ? "sf_dir="
            + directory
            + ";sf_durability=memory;sf_max_segment_bytes=1000;sf_max_total_bytes=4200;"
        : "sf_max_total_bytes=4000;";
  }
}
