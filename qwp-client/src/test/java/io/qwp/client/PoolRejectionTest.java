package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.qwp.client.error.AckTimeoutException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.ServerStatus;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** A pool whose server keeps refusing one table, with the status of a passing fault. */
class PoolRejectionTest extends SenderTestBase {
  @Test
  void theBorrowerHearsOfItAndTheSenderIsNotLentMeanwhile() {
    refuseTableBad();
    try (QwpClient pool = pool("poison_min_escalation_window_millis=600000;ack_timeout_ms=300;")) {
      assertThatExceptionOfType(AckTimeoutException.class)
          .as("the pause before a retry is no outage")
          .isThrownBy(() -> lease(pool, "bad"))
          .withMessageContaining("suspended");
      await(() -> log.linesWith("suspended").size() > 1);

      try (QwpSender other = pool.borrowSender()) {
        write(other, 0, 1);
        flushAndDrain(other);
      }
      assertThat(server.ids()).containsExactly(0L);

      server.intercept((peer, sequence, frame) -> true);
      await(() -> server.rows("bad").size() == 1);
    }
  }

  @Test
  void byDefaultItIsFinalWellWithinTheWaitOfALease() {
    refuseTableBad();
    try (QwpClient pool = pool("")) {
      assertThatExceptionOfType(FrameRejectedException.class)
          .isThrownBy(() -> lease(pool, "bad"))
          .satisfies(e -> assertThat(e.undeliveredRows()).hasSize(1));
      lease(pool, "t");
    }
    assertThat(server.rows("t")).hasSize(1);
  }

  private QwpClient pool(String keys) {
    return QwpClient.fromConfig(
        server.scripted().url() + "query_pool_min=0;reconnect_max_backoff_millis=200;" + keys);
  }

  private void refuseTableBad() {
    server.intercept(
        (peer, sequence, frame) ->
            !new String(frame.array(), StandardCharsets.ISO_8859_1).contains("bad")
                || ModelServer.reject(peer, sequence, ServerStatus.WRITE_ERROR, "suspended"));
  }

  private static void lease(QwpClient pool, String table) {
    try (QwpSender sender = pool.borrowSender()) {
      sender.table(table).longColumn("id", 7).atNow();
    }
  }
}
