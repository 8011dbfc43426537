package io.qwp.client.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class BackoffTest {
  @Test
  void retryRepeatsOnlyRetryableFailuresAndOnlyWithinItsLimits() {
    List<Long> pauses = new ArrayList<>();
    Backoff backoff = new Backoff(1, 1, 3, 0).sleepingWith(pauses::add);
    QwpException failure = new QwpException("down");
    Supplier<String> failing =
        () -> {
          throw failure;
        };

    assertThatThrownBy(() -> backoff.retry(failing, e -> false)).isSameAs(failure);
    assertThat(pauses).isEmpty();
    assertThatThrownBy(() -> backoff.retry(failing, e -> true, e -> new QwpException("spent", e)))
        .hasMessage("spent")
        .hasCause(failure);
    assertThat(pauses).hasSize(2);
    backoff.reset();
    assertThat(backoff.retry(() -> pauses.size() < 3 ? failing.get() : "up", e -> true))
        .isEqualTo("up");
  }

  @Test
  void delaysAreSpreadUnderACeilingThatDoublesToItsMaximum() {
    long[] longest = new long[5];
    long[] shortest = {99, 99, 99, 99, 99};
    Backoff backoff = new Backoff(2, 10, 0, 0);
    for (int outage = 0; outage < 2000; outage++) {
      backoff.reset();
      for (int i = 0; i < longest.length; i++) {
        long delay = backoff.nextDelayMillis();
        longest[i] = Math.max(longest[i], delay);
        shortest[i] = Math.min(shortest[i], delay);
      }
    }

    assertThat(longest).containsExactly(2, 4, 8, 10, 10);
    assertThat(shortest).containsOnly(1);
  }

  @Test
  void theAttemptLimitCountsTheFirstAttemptAndStartsAgainAfterAReset() {
    Backoff backoff = new Backoff(1, 1, 2, 0);

    assertThat(backoff.pause()).isTrue();
    assertThat(backoff.pause()).isFalse();
    backoff.reset();
    assertThat(backoff.pause()).isTrue();
  }

  @Test
  void noDelayOutlastsTheDuration() {
    Backoff backoff = new Backoff(Integer.MAX_VALUE, Integer.MAX_VALUE, 0, 5);
    int pauses = 0;
    while (backoff.pause()) {
      pauses++;
    }

    assertThat(pauses).isLessThanOrEqualTo(5);
  }

  @Test
  void theLongestBudgetsDoNotOverflow() {
    Backoff backoff = new Backoff(Long.MAX_VALUE / 4, Long.MAX_VALUE, 0, Long.MAX_VALUE);
    for (int i = 0; i < 5; i++) {
      assertThat(backoff.nextDelayMillis()).isPositive();
    }

    assertThat(Deadline.afterMillis(Long.MAX_VALUE).remainingMillis())
        .isGreaterThan(Integer.MAX_VALUE);
    assertThat(Deadline.afterMillis(Long.MIN_VALUE).isExpired()).isTrue();
  }

  @Test
  void anInterruptEndsAPauseAndStaysSet() {
    Thread.currentThread().interrupt();

    assertThatThrownBy(new Backoff(60_000, 60_000, 0, 0)::pause)
        .isInstanceOf(QwpInterruptedException.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}
