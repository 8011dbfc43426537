package io.qwp.client.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.socket.nio.NioChannelOption;
import io.qwp.client.config.QwpConfig;
import io.qwp.testkit.ScriptedServer;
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
}
