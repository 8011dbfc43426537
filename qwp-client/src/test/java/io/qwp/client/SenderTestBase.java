package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.qwp.client.error.SenderException;
import io.qwp.client.error.SizeLimitException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;

/** A model server for each test, and short ways to write to it. */
abstract class SenderTestBase {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Leaves the row trigger on, and takes the clock out of a test. */
  static final String NO_INTERVAL = "auto_flush_interval=off;";

  @AutoClose final ModelServer server = new ModelServer();
  @AutoClose final CapturedLog log = new CapturedLog();

  QwpSender sender(String keys) {
    return builder(keys).build();
  }

  QwpSenderBuilder builder(String keys) {
    boolean setsInterval = keys.contains("auto_flush_interval") || keys.contains("auto_flush=off");
    return QwpSender.builder(server.url() + keys + (setsInterval ? "" : NO_INTERVAL));
  }

  /** Writes rows to table {@code t} with ids from {@code from} up to {@code to}. */
  static void write(QwpSender sender, long from, long to) {
    for (long id = from; id < to; id++) {
      sender.table("t").longColumn("id", id).at(id, ChronoUnit.MICROS);
    }
  }

  static void flushAndDrain(QwpSender sender) {
    sender.flush();
    sender.drain(PATIENCE);
  }

  static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  static void await(Callable<Boolean> condition) {
    Awaitility.await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .until(condition);
  }

  /** Cuts the connection, and waits until the sender has noticed. */
  void startOutage(QwpSender sender) {
    server.goDown();
    await(() -> !sender.metrics().delivery().connected());
  }

  static ThrowableAssertAlternative<SenderException> assertFails(
      SenderException.Reason reason, ThrowingCallable call) {
    return assertThatExceptionOfType(SenderException.class)
        .isThrownBy(call)
        .satisfies(e -> assertThat(e.reason()).isEqualTo(reason));
  }

  static ThrowableAssertAlternative<SizeLimitException> assertTooLarge(
      SizeLimitException.Limit limit, ThrowingCallable call) {
    return assertThatExceptionOfType(SizeLimitException.class)
        .isThrownBy(call)
        .satisfies(e -> assertThat(e.limit()).isEqualTo(limit));
  }
}
