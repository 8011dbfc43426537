package io.qwp.client.sender.internal.journal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectFailedException.Reason;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.ingress.internal.DeliveryFailure;
import io.qwp.client.journal.OrphanEvent.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DrainPolicyTest {
  private static final ConnectFailedException NO_DURABLE_ACKS =
      refusal(Reason.DURABLE_ACK_UNAVAILABLE);
  private static final QwpException HUGE_SYMBOL =
      new SizeLimitException(SizeLimitException.Limit.SYMBOL, "too large");

  private final List<Kind> events = new ArrayList<>();
  private long nowMillis;
  private DrainPolicy policy = policy("");

  @Test
  void givesUpOnDurableAcksAtTheSixteenthSweep() {
    survive(15, NO_DURABLE_ACKS);

    assertGivesUp(NO_DURABLE_ACKS);

    assertThat(events).hasSize(16).startsWith(Kind.DURABLE_ACK_UNAVAILABLE);
    assertThat(events).endsWith(Kind.DURABLE_ACK_GIVEN_UP);
  }

  @Test
  void givesUpOnDurableAcksAfterTheReconnectDuration() {
    survive(1, NO_DURABLE_ACKS);
    nowMillis += 299_999;
    survive(1, NO_DURABLE_ACKS);
    nowMillis++;

    assertGivesUp(NO_DURABLE_ACKS);
  }

  @Test
  void aDurationOfZeroLeavesOnlyTheCount() {
    policy = policy("reconnect_max_duration_millis=0;");
    survive(1, NO_DURABLE_ACKS);
    nowMillis += 86_400_000;
    survive(14, NO_DURABLE_ACKS);

    assertGivesUp(NO_DURABLE_ACKS);
  }

  @Test
  void aSymbolTooLargeNeedsTheWindowAsWellAsTheCount() {
    survive(100, HUGE_SYMBOL);
    nowMillis += 300_000;

    assertGivesUp(HUGE_SYMBOL);
  }

  @Test
  void aSymbolTooLargeNeedsTheCountAsWellAsTheWindow() {
    survive(1, HUGE_SYMBOL);
    nowMillis += 300_000;
    survive(14, HUGE_SYMBOL);

    assertGivesUp(HUGE_SYMBOL);
  }

  @ParameterizedTest
  @EnumSource(names = {"UNREACHABLE", "WRONG_ROLE", "AUTHENTICATION"})
  void anOutageNeverEndsTheDrainAndResetsCountAndTime(Reason outage) {
    for (QwpException trouble : List.of(NO_DURABLE_ACKS, HUGE_SYMBOL)) {
      survive(15, trouble);
      survive(100, refusal(outage));
      nowMillis += 86_400_000;
      survive(1, refusal(outage));
      survive(15, trouble);
    }

    assertThat(events.contains(Kind.NO_PRIMARY)).isEqualTo(outage == Reason.WRONG_ROLE);
  }

  @Test
  void aSweepCountsAgainstDurableAcksOnlyIfEveryNodeAnswered() {
    survive(
        100, ConnectFailedException.ofSweep(List.of(NO_DURABLE_ACKS, refusal(Reason.UNREACHABLE))));
    QwpException answered =
        ConnectFailedException.ofSweep(List.of(refusal(Reason.WRONG_ROLE), NO_DURABLE_ACKS));
    survive(15, answered);

    assertGivesUp(answered);
  }

  private DrainPolicy policy(String keys) {
    return new DrainPolicy(
        QwpConfig.parse("ws::addr=127.0.0.1;" + keys),
        (kind, cause) -> events.add(kind),
        () -> MILLISECONDS.toNanos(nowMillis));
  }

  private void survive(int times, QwpException cause) {
    DeliveryFailure.Stage stage =
        cause instanceof ConnectFailedException
            ? DeliveryFailure.Stage.CONNECT
            : DeliveryFailure.Stage.IDLE;
    for (int i = 0; i < times; i++) {
      assertThat(policy.onFailure(new DeliveryFailure(cause, stage, 0, 0, Optional.empty())))
          .isBetween(1L, 5000L);
    }
  }

  private void assertGivesUp(QwpException cause) {
    assertThatThrownBy(() -> survive(1, cause)).isSameAs(cause);
  }

  private static ConnectFailedException refusal(Reason reason) {
    return new ConnectFailedException(reason, reason != Reason.AUTHENTICATION, "refused", null);
  }
}
