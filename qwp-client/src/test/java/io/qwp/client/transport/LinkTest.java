package io.qwp.client.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.config.Endpoint;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.internal.concurrent.Deadline;
import io.qwp.testkit.ScriptedServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.util.List;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class LinkTest {
  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void theKernelProbesASilentServerAfterHalfAMinute() throws Exception {
    try (ScriptedServer server = ScriptedServer.start()) {
      Link link = new Link(QwpConfig.parse(server.url()).endpoints().get(0));
      try {
        link.open(null, null, Deadline.afterMillis(60_000));

        assertThat(link.socket().getOption(StandardSocketOptions.SO_KEEPALIVE)).isTrue();
        assertThat(link.socket().getOption(ExtendedSocketOptions.TCP_KEEPIDLE)).isEqualTo(30);
      } finally {
        link.reset();
      }
    }
  }

  @Test
  void aRefusedAddressGivesWayToTheNext() throws Exception {
    try (ScriptedServer server = ScriptedServer.start();
        Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      InetSocketAddress refused = (InetSocketAddress) notListening.getLocalSocketAddress();
      Endpoint endpoint = QwpConfig.parse(server.url()).endpoints().get(0);
      InetSocketAddress listening = new InetSocketAddress(endpoint.host(), endpoint.port());
      Deadline deadline = Deadline.afterMillis(60_000);
      Link link = new Link(endpoint);
      Link hopeless = new Link(endpoint);
      try {
        link.connect(List.of(refused, refused, listening, refused), deadline);

        assertThat(link.socket().getRemoteAddress()).isEqualTo(listening);
        assertThatThrownBy(() -> hopeless.connect(List.of(refused, refused), deadline))
            .hasMessageContaining("Connection refused");
      } finally {
        link.reset();
        hopeless.reset();
      }
    }
  }
}
