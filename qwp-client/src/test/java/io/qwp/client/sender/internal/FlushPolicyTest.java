package io.qwp.client.sender.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.config.QwpConfig;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FlushPolicyTest {
  private static final int FRAME = 1000;

  private long nowNanos;

  @Test
  void theIntervalRunsFromTheFirstRowOfEachBatch() {
    FlushPolicy policy = policy("");

    assertThat(isDueAfter(policy, 5000, 1)).isFalse();
    assertThat(isDueAfter(policy, 99, 2)).isFalse();
    assertThat(isDueAfter(policy, 1, 3)).isTrue();
    assertThat(isDueAfter(policy, 5000, 1)).isFalse();
  }

  @Test
  void eachTriggerCanBeOff() {
    FlushPolicy policy =
        policy("auto_flush_rows=off;auto_flush_interval=off;auto_flush_bytes=off;");

    assertThat(isDueAfter(policy, 0, 1)).isFalse();
    assertThat(isDueAfter(policy, 5000, 2_000_000)).isFalse();
    assertThat(policy.isDue(2, 100 * FRAME, FRAME)).isFalse();
  }

  private FlushPolicy policy(String keys) {
    return new FlushPolicy(QwpConfig.parse("ws::addr=localhost;" + keys), () -> nowNanos);
  }

  private boolean isDueAfter(FlushPolicy policy, long millis, int rows) {
    nowNanos += Duration.ofMillis(millis).toNanos();
    return policy.isDue(rows, 1, FRAME);
  }
}
