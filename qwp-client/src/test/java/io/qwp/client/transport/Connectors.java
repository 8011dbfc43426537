package io.qwp.client.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import java.util.Arrays;
import java.util.Random;

/** Shorthand for the transport's tests. */
final class Connectors {
  /** Only reached when a test is about to fail. */
  static final long PATIENCE_MILLIS = 60_000;

  private Connectors() {}

  static Connector ingress(String connectString) {
    return Connector.forIngress(QwpConfig.parse(connectString), ConnectHooks.none());
  }

  static Connector egress(String connectString) {
    return Connector.forEgress(QwpConfig.parse(connectString), ConnectHooks.none());
  }

  static ConnectFailedException failureOf(Connector connector) {
    ConnectFailedException failure =
        catchThrowableOfType(ConnectFailedException.class, () -> connector.connect().abort());
    assertThat(failure).as("the failure to connect").isNotNull();
    return failure;
  }

  static byte[] randomBytes(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  static byte[] payload(Message message) {
    return Arrays.copyOf(message.array(), message.length());
  }
}
