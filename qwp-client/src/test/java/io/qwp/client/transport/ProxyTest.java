package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.PATIENCE_MILLIS;
import static io.qwp.client.transport.Connectors.failureOf;
import static io.qwp.client.transport.Connectors.payload;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.config.QwpConfig;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.net.InetSocketAddress;
import java.net.Proxy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProxyTest {
  @ParameterizedTest
  @EnumSource(names = {"HTTP", "SOCKS"})
  void theProxyGetsTheUnresolvedNameAndItsOwnCredentials(Proxy.Type type) throws Exception {
    try (ScriptedServer server =
            ScriptedServer.start().greeting(new byte[] {7}).onConnect(Peer::awaitClosed);
        TunnelServer proxy = new TunnelServer(type, server)) {
      String address = "localhost:" + server.port();
      ConnectHooks hooks = ConnectHooks.none().withProxy(proxy.proxy(), "me", "secret");

      try (WebSocket socket =
          Connector.forEgress(QwpConfig.parse("ws://" + address), hooks).connect()) {
        assertThat(payload(socket.receive(PATIENCE_MILLIS))).containsExactly(7);
      }

      assertThat(proxy.destination()).isEqualTo(address);
      assertThat(proxy.credentials()).isEqualTo("me:secret");
      assertThat(server.requests().get(0).toString()).doesNotContainIgnoringCase("authorization");
    }
  }

  @Test
  void aProxysRefusalIsNotBlamedOnTheServer() {
    try (ScriptedServer server = ScriptedServer.start();
        ScriptedServer proxy = ScriptedServer.start().refuseWith(407)) {
      Proxy through = new Proxy(Proxy.Type.HTTP, new InetSocketAddress("127.0.0.1", proxy.port()));
      Connector connector =
          Connector.forIngress(
              QwpConfig.parse(server.url()), ConnectHooks.none().withProxy(through));

      assertThat(failureOf(connector)).hasMessageContainingAll("through the proxy", "407");
      assertThat(server.requests()).isEmpty();
    }
  }
}
