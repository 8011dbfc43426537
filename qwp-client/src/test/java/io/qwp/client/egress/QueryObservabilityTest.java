package io.qwp.client.egress;

import static io.qwp.client.egress.ServerFrames.end;
import static io.qwp.client.egress.ServerFrames.longs;
import static io.qwp.client.transport.ConnectionEvent.Kind.ATTEMPT_FAILED;
import static io.qwp.client.transport.ConnectionEvent.Kind.CONNECTED;
import static io.qwp.client.transport.ConnectionEvent.Kind.DISCONNECTED;
import static io.qwp.client.transport.ConnectionEvent.Kind.FAILED_OVER;
import static io.qwp.client.transport.ConnectionEvent.Kind.RECONNECTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.transport.ConnectionEvent;
import io.qwp.client.transport.NotificationCounts;
import io.qwp.testkit.ScriptedServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class QueryObservabilityTest extends ScriptedQueries {
  private final List<ConnectionEvent> heard = new CopyOnWriteArrayList<>();

  @Test
  void aListenerHearsOfAFailoverEvenIfItThrows() {
    ScriptedServer second =
        startServer("second")
            .onConnect(
                peer -> {
                  peer.receive();
                  send(peer, longs(1, 0, 7), end(1, 0, 1));
                  peer.awaitClosed();
                });
    QwpQueryClient client =
        connect(
            "addr=" + second.address() + ";",
            event -> {
              heard.add(event);
              throw new IllegalStateException("a faulty listener");
            });
    QueryResult result = client.query("select");
    server.accept().send(new byte[] {1, 2, 3});

    assertThat(values(result)).containsExactly(7L);
    awaitDelivered(client, 3);
    assertThat(heard)
        .map(ConnectionEvent::kind)
        .containsExactly(CONNECTED, DISCONNECTED, FAILED_OVER);
    assertThat(heard)
        .map(event -> event.endpoint().orElseThrow().authority())
        .containsExactly(server.address(), server.address(), second.address());
    assertThat(heard.get(1).cause()).containsInstanceOf(ProtocolException.class);
    assertThat(client.metrics()).isEqualTo(new QueryMetrics(true, 1, new NotificationCounts(3, 0)));
  }

  @Test
  void theNextQueryReportsAConnectionThatEndedWhileIdleOnce() {
    QwpQueryClient client = connect("failover=off;", heard::add);
    server.refuseWith(503);
    server.accept().cut();
    await().forever().until(() -> !client.metrics().connected());

    assertThatThrownBy(() -> client.query("select")).isInstanceOf(ConnectFailedException.class);
    server.admit();
    client.query("select");

    awaitDelivered(client, 4);
    assertThat(heard)
        .map(ConnectionEvent::kind)
        .containsExactly(CONNECTED, DISCONNECTED, ATTEMPT_FAILED, RECONNECTED);
  }

  @Test
  void aSlowListenerHoldsUpNoQueryAndMissesTheOldestEvents() {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    QwpQueryClient client =
        connect(
            "connection_listener_inbox_capacity=1;",
            event -> {
              entered.complete(null);
              released.join();
              heard.add(event);
            });
    entered.join();
    server.accept().cut();
    await().forever().until(() -> !client.isConnected());

    client.query("select");
    released.complete(null);

    awaitDelivered(client, 2);
    assertThat(heard).map(ConnectionEvent::kind).containsExactly(CONNECTED, RECONNECTED);
    assertThat(client.metrics().connectionListener().dropped()).isOne();
  }

  private QwpQueryClient connect(String keys, Consumer<ConnectionEvent> listener) {
    return closeLater(QwpQueryClient.builder(server.url() + keys).onConnection(listener).build());
  }

  private static void awaitDelivered(QwpQueryClient client, int events) {
    await().forever().until(() -> client.metrics().connectionListener().delivered() >= events);
  }
}
