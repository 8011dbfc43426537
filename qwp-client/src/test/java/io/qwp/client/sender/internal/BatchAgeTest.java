package io.qwp.client.sender.internal;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchAgeTest {
  private final AtomicLong clock = new AtomicLong();

  @Test
  void aLargeBatchSeldomReadsTheClock() {
    try (BatchAge age = new BatchAge(HOURS.toNanos(1), clock::incrementAndGet)) {
      assertThat(IntStream.rangeClosed(1, 10_000).anyMatch(age::isOver)).isFalse();
      assertThat(clock).hasValueLessThan(20);
    }
  }

  @Test
  void oneLateRowAfterABurstEndsTheBatch() {
    long interval = MILLISECONDS.toNanos(20);
    try (BatchAge age = new BatchAge(interval, clock::get)) {
      assertThat(IntStream.rangeClosed(1, 1000).anyMatch(age::isOver)).isFalse();

      clock.set(interval);

      await().until(() -> age.isOver(1001));
    }
  }
}
