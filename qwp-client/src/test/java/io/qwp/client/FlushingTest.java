package io.qwp.client;

import static java.time.temporal.ChronoUnit.MICROS;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.codec.Allocations;
import io.qwp.client.codec.Frame;
import io.qwp.client.error.SenderException;
import io.qwp.client.error.SizeLimitException.Limit;
import io.qwp.client.ingress.Replies;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlushingTest extends SenderTestBase {
  @Test
  void flushesAfterAThousandRows() {
    try (QwpSender sender = sender("")) {
      write(sender, 0, 999);
      assertThat(sender.publishedSequence()).isEqualTo(-1);
      write(sender, 999, 1001);

      assertThat(sender.metrics().pendingRows()).isOne();
      sender.drain(PATIENCE);
      assertThat(server.ids()).isEqualTo(range(0, 1000));
    }
  }

  @Test
  void theIntervalFlushesWhenALaterRowComes() {
    try (QwpSender sender = sender("auto_flush_rows=off;auto_flush_interval=1;")) {
      AtomicLong next = new AtomicLong();
      await(
          () -> {
            write(sender, next.get(), next.incrementAndGet());
            return sender.publishedSequence() >= 0;
          });

      assertThat(next).hasValue(2);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', 90000",
    "auto_flush_bytes=1k;, 1024",
    "auto_flush_bytes=1m;, 90000",
    "auto_flush_bytes=off;, 0",
    "max_frame_bytes=50000;, 45000",
    "sf_max_segment_bytes=20000;, 18000"
  })
  void theByteTriggerIsAtMostNineTenthsOfAFrame(String keys, long expected) {
    server.maxFrameBytes(100_000);
    try (QwpSender sender = sender(keys)) {
      assertThat(sender.metrics().effectiveAutoFlushBytes()).isEqualTo(expected);
    }
  }

  @Test
  void aServerThatAdvertisesNoCapIsTakenToHaveTheDefault() {
    server.scripted().header("X-QWP-Max-Batch-Size", null);
    try (QwpSender sender = sender("")) {
      assertThat(sender.metrics().effectiveAutoFlushBytes()).isEqualTo(2_097_138 * 9L / 10);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"off", "on", "strict"})
  void wideRowsAndNewSymbolsNeedNoTuningInAnyMode(String mode) {
    server.maxFrameBytes(100_000);
    try (QwpSender sender = sender("transaction=" + mode + ";")) {
      for (long id = 0; id < 200; id++) {
        sender.table("t").longColumn("id", id).symbol("s", id + "x".repeat(3000)).atNow();
      }
      flushAndDrain(sender);
    }

    assertThat(server.ids()).isEqualTo(range(0, 200));
    assertThat(server.frames()).hasSize(7).allMatch(frame -> frame.tableCount() == 1);
  }

  @Test
  void aBatchOverTheCapIsSplitBetweenRowsAndCommitsOnce() {
    server.maxFrameBytes(1000);
    try (QwpSender sender = sender("")) {
      sender.table("t").longColumn("id", 0).symbol("s", "a".repeat(700)).atNow();
      sender
          .table("t")
          .longColumn("id", 1)
          .symbol("s", "b".repeat(700))
          .stringColumn("v", "c".repeat(900))
          .atNow();
    }

    assertThat(server.ids()).containsExactly(0L, 1L);
    assertThat(server.frames()).hasSizeGreaterThan(2);
    assertThat(server.commits()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "delta_symbols=off;"})
  void aRowThatFitsNoFrameIsRefusedAndTheOthersStay(String keys) {
    server.maxFrameBytes(1000);
    try (QwpSender sender = sender(keys)) {
      write(sender, 0, 1);
      assertTooLarge(Limit.ROW, () -> sender.table("t").stringColumn("v", "x".repeat(1000)).atNow())
          .withMessageContainingAll("table 't'", "1000 bytes");
      assertTooLarge(Limit.ROW, () -> sender.table("t").symbol("s", "x".repeat(1000)).atNow());
      write(sender, 1, 2);
    }

    assertThat(server.ids()).containsExactly(0L, 1L);
  }

  @Test
  void anOfflineStartCutsToTheClientsCap() {
    server.goDown();
    try (QwpSender sender = sender("initial_connect_retry=async;max_frame_bytes=500;")) {
      write(sender, 0, 300);
      server.comeBack();
    }

    assertThat(server.ids()).isEqualTo(range(0, 300));
    assertThat(server.frames()).allMatch(frame -> frame.length() <= 500);
  }

  @Test
  void withNoByteTriggerEachTableMustFitOneFrame() {
    server.maxFrameBytes(1000);
    try (QwpSender sender = sender("auto_flush_bytes=off;")) {
      for (String table : List.of("a", "b")) {
        sender.table(table).stringColumn("v", "x".repeat(800)).atNow();
      }
      flushAndDrain(sender);
      assertThat(server.frames()).hasSize(2);

      write(sender, 0, 500);
      assertTooLarge(Limit.TABLE_BATCH, sender::flush)
          .withMessageContaining("auto_flush_bytes=off");
      assertThat(sender.metrics().pendingRows()).isEqualTo(500);
      assertThat(sender.publishedSequence()).isOne();
      sender.reset();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', 12",
    "gorilla=off;, 8",
    "delta_symbols=off;, 4",
    "gorilla=off;delta_symbols=off;, 0"
  })
  void eachEncodingCanBeTurnedOff(String keys, int flags) {
    try (QwpSender sender = sender("auto_flush_rows=3;" + keys)) {
      for (int i = 0; i < 6; i++) {
        sender.table("t").symbol("s", "s" + i % 4).at(i, MICROS);
      }
    }

    assertThat(server.frames()).hasSize(2).allMatch(frame -> frame.array()[5] == flags);
    assertThat(server.rows("t"))
        .map(row -> row.get("s"))
        .containsExactly("s0", "s1", "s2", "s3", "s0", "s1");
  }

  @Test
  void aFullQueueMakesAFlushWaitThenFailWithItsRowsStillStaged() {
    try (QwpSender sender = sender("sf_max_total_bytes=2000;sf_append_deadline_millis=20;")) {
      startOutage(sender);
      write(sender, 0, 100);
      sender.flush();
      write(sender, 100, 200);
      sender.flush();
      write(sender, 200, 300);

      assertFails(SenderException.Reason.APPEND_TIMEOUT, sender::flush)
          .withMessageContaining("sf_max_total_bytes=2000");
      assertThat(sender.metrics().pendingRows()).isEqualTo(100);
      server.comeBack();
      sender.drain(PATIENCE);
    }

    assertThat(server.ids()).isEqualTo(range(0, 300));
  }

  @Test
  void aFullQueueTakesMoreAsAcknowledgementsCome() {
    try (QwpSender sender = sender("sf_max_total_bytes=2000;")) {
      write(sender, 0, 5000);
    }

    assertThat(server.ids()).isEqualTo(range(0, 5000));
  }

  @Test
  void aSplitBatchThatCanNeverFitFailsAtOnceAndLeavesNothingBehind() {
    try (QwpSender sender = sender("sf_max_total_bytes=2000;auto_flush_bytes=off;")) {
      for (String table : List.of("a", "b", "c")) {
        sender.table(table).stringColumn("v", "x".repeat(900)).atNow();
      }

      assertTooLarge(Limit.BATCH, sender::flush).withMessageContaining("sf_max_total_bytes");
      assertThat(sender.publishedSequence()).isEqualTo(-1);
      assertThat(sender.metrics().pendingRows()).isEqualTo(3);
      sender.reset();
    }
  }

  @Test
  void steadyWritingAllocatesNothingPerRow() {
    server
        .scripted()
        .onConnect(
            peer -> {
              for (long sequence = 0; ; sequence++) {
                if (Frame.of(peer.receive()).endsTransaction()) {
                  peer.send(Replies.ok(sequence));
                }
              }
            });
    String[] symbols = {"ETH-USD", "BTC-USD", "SOL-USD"};
    double[] book = {1, 2};
    int rows = 20_000;
    try (QwpSender sender = sender("auto_flush_rows=20000;auto_flush_interval=3600000;")) {
      TableWriter<String> writer =
          sender.writer(
              "u",
              RowSchema.<String>builder()
                  .symbol("s", s -> s)
                  .intColumn("n", String::length)
                  .build());
      Runnable batch =
          () -> {
            for (int i = 0; i < rows / 2; i++) {
              sender
                  .table("Trades")
                  .symbol("sym", symbols[i % 3])
                  .stringColumn("note", "n")
                  .doubleColumn("price", i)
                  .longColumn("size", i)
                  .doubleArrayColumn("book", book)
                  .at(i, MICROS);
              writer.write(symbols[i % 3]);
            }
            sender.drain(PATIENCE);
          };
      batch.run();
      batch.run();

      assertThat(Allocations.bytesDuring(batch)).isLessThan(rows);
      assertThat(sender.acknowledgedSequence()).isEqualTo(2);
    }
  }
}
