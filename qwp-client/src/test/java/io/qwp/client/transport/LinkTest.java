package io.qwp.client.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.socket.nio.NioChannelOption;
import io.qwp.client.config.Endpoint;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.internal.concurrent.Deadline;
import io.qwp.testkit.ScriptedServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class LinkTest {
  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void theKernelProbesASilentServerAfterHalfAMinute() {
    try (ScriptedServer server = ScriptedServer.start()) {
      Link link = new Link(QwpConfig.parse(server.url()).endpoints().get(0));
      try {
        link.open(null, null, 1024, Deadline.afterMillis(60_000));

        assertThat(link.channel().config().getOption(NioChannelOption.SO_KEEPALIVE)).isTrue();
        assertThat(
                link.channel()
                    .config()
                    .getOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE)))
            .isEqualTo(30);
      } finally {
        link.abort();
      }
    }
  }

  @Test
  void aRefusedAddressGivesWayToTheNext() throws IOException {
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
        link.connect(List.of(refused, refused, listening, refused), 1024, deadline);

        assertThat(
                link.<Object>run(
                    Phase.UPGRADE,
                    deadline,
                    result -> result.complete(link.channel().remoteAddress())))
            .isEqualTo(listening);
        assertThatThrownBy(() -> hopeless.connect(List.of(refused, refused), 1024, deadline))
            .hasMessageContaining("Connection refused");
      } finally {
        link.abort();
        hopeless.abort();
      }
    }
  }
}
