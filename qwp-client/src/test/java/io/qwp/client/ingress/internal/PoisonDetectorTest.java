package io.qwp.client.ingress.internal;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.SenderException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.ingress.internal.DeliveryFailure.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PoisonDetectorTest {
  private static final DeliveryFailure REJECTED = rejected(ServerStatus.WRITE_ERROR, Stage.FRAME);

  private long nowNanos;
  private final PoisonDetector detector =
      new PoisonDetector(QwpConfig.parse("ws::addr=localhost;"), () -> nowNanos);

  static List<DeliveryFailure> strikes() {
    return List.of(REJECTED, closed(1006, Stage.FRAME), closed(1011, Stage.FRAME));
  }

  static List<DeliveryFailure> pardons() {
    return List.of(
        closed(1000, Stage.FRAME),
        closed(1001, Stage.FRAME),
        closed(1012, Stage.FRAME),
        closed(1013, Stage.FRAME),
        closed(1006, Stage.IDLE),
        rejected(ServerStatus.NOT_WRITABLE, Stage.FRAME),
        rejected(ServerStatus.DICTIONARY_GAP, Stage.FRAME),
        rejected(ServerStatus.WRITE_ERROR, Stage.CATCH_UP));
  }

  @ParameterizedTest
  @MethodSource("strikes")
  void timeAloneIsNotEnoughBeforeTheFourthStrike(DeliveryFailure strike) {
    survive(3, strike, 600);
    assertCondemned(strike, 0);
  }

  @Test
  void strikesAloneAreNotEnoughBeforeFiveMinutes() {
    survive(300, REJECTED, 1);
    assertCondemned(REJECTED, 1);
  }

  @Test
  void strikesSurviveAnOutageWhoseTimeDoesNotCount() {
    survive(3, REJECTED, 100);
    for (int i = 0; i < 3; i++) {
      nowNanos += Duration.ofHours(1).toNanos();
      detector.check(DeliveryFailure.toConnect(new QwpException("down"), 0));
    }
    survive(1, REJECTED, 3600);
    detector.onConnected();
    nowNanos += Duration.ofSeconds(99).toNanos();
    detector.check(REJECTED);
    assertCondemned(REJECTED, 1);
  }

  @ParameterizedTest
  @MethodSource("pardons")
  void aFailureThatIsNotTheFramesFaultStartsTheCountAgain(DeliveryFailure pardon) {
    survive(3, REJECTED, 600);
    survive(1, pardon, 600);
    survive(3, REJECTED, 600);
    assertCondemned(REJECTED, 0);
  }

  @Test
  void progressStartsTheCountAgain() {
    survive(3, REJECTED, 600);
    detector.onProgress();
    survive(3, REJECTED, 600);
    assertCondemned(REJECTED, 0);
  }

  private void survive(int times, DeliveryFailure failure, long secondsBeforeEach) {
    for (int i = 0; i < times; i++) {
      nowNanos += Duration.ofSeconds(secondsBeforeEach).toNanos();
      detector.onConnected();
      detector.check(failure);
    }
  }

  private void assertCondemned(DeliveryFailure failure, long secondsBefore) {
    assertThatExceptionOfType(SenderException.class)
        .isThrownBy(() -> survive(1, failure, secondsBefore))
        .withCause(failure.cause());
  }

  private static DeliveryFailure rejected(ServerStatus status, Stage stage) {
    return new DeliveryFailure(
        new FrameRejectedException(status.code(), "no", 0), stage, 0, 0, Optional.empty());
  }

  private static DeliveryFailure closed(int code, Stage stage) {
    QwpException cause =
        new ConnectionClosedException(
            ConnectionClosedException.Reason.CLOSED_BY_PEER, code, "closed " + code, null);
    return new DeliveryFailure(cause, stage, 0, 0, Optional.empty());
  }
}
