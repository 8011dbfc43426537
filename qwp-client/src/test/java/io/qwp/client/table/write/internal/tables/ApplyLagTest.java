package io.qwp.client.table.write.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.table.schema.internal.WalStatus;
import java.time.Duration;
import java.util.Map;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class ApplyLagTest {
  private long millis;
  private long committed;
  private Duration reported = Duration.ZERO;
  private final ApplyLag lag = new ApplyLag(() -> millis * 1_000_000, pause -> millis += pause);

  /** Commits one transaction, a second after the last, and returns how long it had to wait. */
  private Duration commit(LongSupplier applied) {
    millis += 1000;
    long start = millis;
    lag.await(
        () ->
            Map.of(
                "t", new WalStatus(false, Math.min(applied.getAsLong(), committed), committed, "")),
        value -> reported = value);
    committed++;
    return Duration.ofMillis(millis - start);
  }

  @Test
  void aServerThatKeepsUpDelaysNoCommit() {
    for (int i = 0; i < 1000; i++) {
      assertThat(commit(() -> committed - 5)).isZero();
    }
    assertThat(reported).isEqualTo(Duration.ofSeconds(4));
  }

  @Test
  void theBacklogStaysBoundedOnAServerThatAppliesAFifthOfTheRate() {
    LongSupplier applied = () -> millis / 5000;
    for (int i = 0; i < 1000; i++) {
      commit(applied);
    }

    assertThat(committed - applied.getAsLong()).isLessThan(15);
    assertThat(reported).isLessThan(ApplyLag.LIMIT.multipliedBy(2));
  }

  @Test
  void aServerThatAppliesNothingDelaysACommitByTheLongestWait() {
    Duration waited = Duration.ZERO;
    for (int i = 0; i < 40; i++) {
      waited = commit(() -> 0);
    }

    assertThat(waited).isEqualTo(ApplyLag.LONGEST_WAIT);
  }

  @Test
  void aReplacedTableHasNoLagFromItsPredecessor() {
    committed = 100;
    commit(() -> 0);
    millis += ApplyLag.LIMIT.toMillis();

    committed = 1;

    assertThat(commit(() -> 0)).isZero();
    assertThat(reported).isZero();
  }
}
