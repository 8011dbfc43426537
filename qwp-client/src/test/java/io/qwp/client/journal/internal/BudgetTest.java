package io.qwp.client.journal.internal;

import static io.qwp.client.journal.internal.TestFrames.committed;
import static io.qwp.client.journal.internal.TestFrames.deferred;
import static io.qwp.client.journal.internal.TestFrames.filling;
import static io.qwp.client.journal.internal.TestFrames.pending;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.codec.Frame;
import io.qwp.client.error.JournalException.Reason;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.error.QwpException;
import io.qwp.client.ingress.FrameStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetTest extends JournalTestBase {
  private static final String TWO_SEGMENTS = SMALL + "sf_max_total_bytes=264;";
  private static final Frame WHOLE_SEGMENT = committed(filling(100));

  @Test
  void theSegmentSizeIsTheLargestFrame() {
    Journal journal = open(SMALL);

    append(journal, WHOLE_SEGMENT);

    assertThat(journal.maxFrameBytes()).isEqualTo(100);
    assertFails(
        Reason.FRAME_TOO_LARGE,
        "sf_max_segment_bytes",
        () -> append(journal, committed(filling(101))));
  }

  @Test
  void aTotalBelowOneSegmentIsRefusedAndTheBacklogStays() throws IOException {
    try (Journal journal = open(SMALL)) {
      append(journal, WHOLE_SEGMENT);
    }
    SlotImage before = SlotImage.of(slot());

    assertThatThrownBy(() -> open(SMALL + "sf_max_total_bytes=131;"))
        .isInstanceOf(QwpConfigException.class)
        .hasMessageContaining("sf_max_total_bytes");

    assertThat(SlotImage.of(slot()).hex()).isEqualTo(before.hex());
  }

  @Test
  void aFullJournalWaitsUntilAcknowledgementsFreeASegment() throws Exception {
    Journal journal = open(TWO_SEGMENTS);
    append(journal, WHOLE_SEGMENT, WHOLE_SEGMENT);

    CompletableFuture<Long> third = appendWhenFull(journal);
    await().until(() -> journal.accepted() == 1);
    journal.acknowledge(0);

    assertThat(third.get(60, TimeUnit.SECONDS)).isEqualTo(2);
    assertThat(journal.journalMetrics().stalls()).isOne();
    assertThat(journal.journalMetrics().waiters()).isZero();
  }

  @Test
  void aWaitingAppendHearsOfTheSendersFailure() {
    Journal journal = open(TWO_SEGMENTS);
    append(journal, WHOLE_SEGMENT, WHOLE_SEGMENT);
    CompletableFuture<Long> third = appendWhenFull(journal);

    journal.failAppends(new QwpException("rejected"));

    assertThatThrownBy(third::join).hasRootCauseMessage("rejected");
  }

  @Test
  void theWaitEndsAtTheAppendDeadline() {
    Journal journal = open(TWO_SEGMENTS + "sf_append_deadline_millis=20;");
    append(journal, WHOLE_SEGMENT, WHOLE_SEGMENT);

    assertFails(
        Reason.APPEND_TIMEOUT, "sf_max_total_bytes=264", () -> append(journal, WHOLE_SEGMENT));

    assertThat(journal.journalMetrics().timeouts()).isOne();
    assertThat(pending(journal)).hasSize(2);
  }

  @Test
  void aPartlyAcknowledgedSegmentIsStillCharged() {
    Journal journal = open(TWO_SEGMENTS + "sf_wait_when_full=off;");
    append(journal, committed(filling(46)), committed(filling(46)), WHOLE_SEGMENT);

    journal.acknowledge(0);
    assertFails(Reason.FULL, "is full", () -> append(journal, WHOLE_SEGMENT));

    journal.acknowledge(1);
    assertThat(journal.append(List.of(WHOLE_SEGMENT))).isEqualTo(3);
  }

  @Test
  void aBatchThatCanNeverFitFailsAtOnceAndWritesNothing() {
    Journal journal = open(TWO_SEGMENTS);
    List<Frame> batch = List.of(deferred(filling(100)), deferred(filling(100)), WHOLE_SEGMENT);

    assertFails(Reason.BATCH_TOO_LARGE, "sf_max_total_bytes=264", () -> journal.append(batch));

    assertThat(journal.journalMetrics().stalls()).isZero();
    journal.close();
    assertThat(pending(open(SMALL))).isEmpty();
    assertThat(losses).isEmpty();
  }

  @Test
  void anOpenTransactionKeepsRoomForItsCommit() {
    Journal journal = open(TWO_SEGMENTS);
    append(journal, deferred(filling(100)));

    assertFails(Reason.BATCH_TOO_LARGE, "commit", () -> append(journal, deferred(filling(81))));
    append(journal, deferred(filling(80)), Frame.commit());

    assertThat(journal.journalMetrics().segments()).isEqualTo(2);
  }

  @Test
  void theSpareAndTheDictionaryAreCounted() {
    Journal journal = open(TWO_SEGMENTS);

    append(journal, committed("a", 0, "one"));

    await().until(() -> journal.usedBytes() == 2 * SEGMENT_BYTES + 18);
  }

  @Test
  void aDictionaryTakesItsShareOfALargeBudget() {
    long segment = (32 << 20) + 32;
    Journal journal = open("sf_max_segment_bytes=32m;sf_max_total_bytes=" + 4 * segment + ";");

    // Its header alone leaves three segments, two of them unused, and any two hold one's worth.
    assertThat(journal.transactionRoom()).isLessThan(segment);
  }

  @Test
  void aDictionaryLargerThanTheBudgetDoesNotStopTheJournal() {
    Journal journal = open(TWO_SEGMENTS);

    for (int i = 0; i < 30; i++) {
      journal.acknowledge(journal.append(List.of(committed("a", i, i + "s".repeat(60)))));
    }

    assertThat(journal.symbols().size()).isEqualTo(30);
    assertThat(journal.usedBytes()).isGreaterThan(30 * 60);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void whatTheRoomPromisesFitsAndSegmentsExceedTheBudgetByOneAtMost(int segments) {
    Journal journal = open("sf_max_segment_bytes=4000;sf_max_total_bytes=" + segments * 4032 + ";");
    Random random = new Random(segments);
    int batches = 0;

    for (int step = 0; step < 300; step++) {
      List<Frame> batch = new ArrayList<>();
      long room = journal.transactionRoom();
      for (int size; (size = 13 + random.nextInt(3987)) <= room; ) {
        room -= size + FrameStore.FRAME_ALLOWANCE;
        batch.add(deferred(filling(size)));
      }
      if (batch.isEmpty()) {
        journal.acknowledge(journal.append(List.of(Frame.commit())));
      } else {
        journal.append(batch);
        batches++;
      }
      assertThat(journal.journalMetrics().segments()).isLessThanOrEqualTo(segments + 1);
    }

    assertThat(batches).isGreaterThan(100);
  }

  private static CompletableFuture<Long> appendWhenFull(Journal journal) {
    CompletableFuture<Long> append =
        CompletableFuture.supplyAsync(() -> journal.append(List.of(WHOLE_SEGMENT)));
    await().until(() -> journal.journalMetrics().waiters() == 1);
    return append;
  }
}
