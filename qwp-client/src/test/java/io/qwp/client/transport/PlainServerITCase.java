package io.qwp.client.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.QwpServer;
import org.junit.jupiter.api.Test;

class PlainServerITCase {
  @Test
  void tlsToAServerWithoutItIsExplainedInWords() {
    try (QwpServer server = QwpServer.start()) {
      assertThat(Connectors.failureOf(Connectors.ingress("wss::addr=" + server.address())))
          .hasMessageEndingWith("(the answer is not TLS). If the server has no TLS, use ws::");
    }
  }
}
