package io.qwp.client.table.write.internal.link;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PendingConnectionTest {
  @Test
  void anErrorWhileConnectingReachesWhoeverWaits() {
    PendingConnection connection =
        new PendingConnection(
            () -> {
              throw new NoClassDefFoundError("jdk/net/Sockets");
            },
            CompletableFuture::runAsync);

    assertThatThrownBy(() -> connection.await(Duration.ofMinutes(1)))
        .isInstanceOf(NoClassDefFoundError.class);
  }

  @Test
  void theWaitForAConnectionThatNeverComesEnds() {
    PendingConnection connection =
        new PendingConnection(() -> null, task -> new CompletableFuture<>());

    assertThatThrownBy(() -> connection.await(Duration.ofMillis(1)))
        .hasMessageContaining("could not connect within 1 ms");
  }
}
