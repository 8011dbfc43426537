package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.egress;
import static io.qwp.client.transport.Connectors.failureOf;
import static io.qwp.client.transport.Connectors.ingress;
import static io.qwp.testkit.ScriptedServer.response;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectFailedException.Reason;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.types.ServerRole;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Three nodes, a, b and c. A test reads which of them each sweep tried, in order. */
class FailoverTest {
  private static final String UPGRADE = null;
  private static final String NOT_HTTP = "not http\r\n\r\n";
  private static final String REPLICA = response(421, "", "X-QuestDB-Role", "REPLICA");
  private static final String CATCHING_UP = response(421, "", "X-QuestDB-Role", "PRIMARY_CATCHUP");
  private static final String BUSY = response(503, "");

  private final List<ScriptedServer> nodes =
      List.of(ScriptedServer.start(), ScriptedServer.start(), ScriptedServer.start());
  private final String url =
      nodes.stream().map(ScriptedServer::address).collect(joining(",", "ws::addr=", ";"));
  private final StringBuffer tried = new StringBuffer();

  @BeforeEach
  void admitEveryone() {
    nodes.forEach(node -> node.onConnect(Peer::awaitClosed));
    answer(UPGRADE, UPGRADE, UPGRADE);
  }

  @AfterEach
  void stopNodes() {
    nodes.forEach(ScriptedServer::close);
  }

  @Test
  void healthyNodesComeFirstThenRefusalsThenErrorsThenWrongRoles() {
    Connector connector = ingress(url);

    answer(REPLICA, NOT_HTTP, UPGRADE);
    assertThat(sweep(connector)).isEqualTo("abc");
    assertThat(sweep(connector)).isEqualTo("c");

    answer(UPGRADE, CATCHING_UP, NOT_HTTP);
    assertThat(sweep(connector)).isEqualTo("cba");

    answer(BUSY, BUSY, BUSY);
    assertThat(sweep(connector)).isEqualTo("abc");
  }

  @Test
  void aTransientRefusalRanksAboveATransportError() {
    Connector connector = ingress(url);
    answer(NOT_HTTP, BUSY, UPGRADE);
    sweep(connector);

    answer(BUSY, BUSY, BUSY);

    assertThat(sweep(connector)).isEqualTo("cba");
  }

  @Test
  void anExhaustedRoundForgetsHealthButKeepsTheLastGoodNodeFirst() {
    Connector connector = ingress(url);
    answer(REPLICA, BUSY, UPGRADE);
    sweep(connector);
    answer(REPLICA, BUSY, NOT_HTTP);

    assertThat(sweep(connector)).isEqualTo("cba");
    assertThat(sweep(connector)).isEqualTo("cab");
  }

  @Test
  void aBackgroundSweepAddsObservationsAndNeverResetsThem() {
    Connector sender = ingress(url);
    answer(REPLICA, NOT_HTTP, BUSY);

    assertThat(sweep(sender.background())).isEqualTo("abc");
    assertThat(sweep(sender)).isEqualTo("cba");
    assertThat(sweep(sender)).isEqualTo("abc");
  }

  @ParameterizedTest
  @CsvSource({"1011, b", "1001, a"})
  void onlyADisorderlyCloseDemotes(int code, String next) {
    nodes
        .get(0)
        .onConnect(
            peer -> {
              peer.receive();
              peer.close(code);
            });
    Connector connector = ingress(url + "close_handshake_timeout_ms=1");
    WebSocket socket = connector.connect();

    socket.send(new byte[1], 0, 1);
    WebSocketTest.endOf(socket);

    assertThat(sweep(connector)).isEqualTo(next);
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 403})
  void refusedCredentialsEndTheSweep(int status) {
    answer(BUSY, response(status, ""), UPGRADE);

    ConnectFailedException failure = failureOf(ingress(url));

    assertThat(tried).hasToString("ab");
    assertThat(failure.reason()).isEqualTo(Reason.AUTHENTICATION);
    assertThat(failure.isRetryable()).isFalse();
  }

  @Test
  void aFailedSweepReportsEveryAttemptAndIsRetryableIfOneWas() {
    nodes.get(2).header("X-QWP-Version", "9");
    answer(response(404, ""), REPLICA, UPGRADE);

    ConnectFailedException failure = failureOf(ingress(url));

    assertThat(failure.reason()).isEqualTo(Reason.MIXED);
    assertThat(failure.isRetryable()).isTrue();
    assertThat(failure.attempts())
        .extracting(ConnectFailedException::reason)
        .containsExactly(Reason.UPGRADE_REFUSED, Reason.WRONG_ROLE, Reason.VERSION_MISMATCH);
    nodes.forEach(node -> assertThat(failure).hasMessageContaining(node.address()));
  }

  @ParameterizedTest
  @CsvSource({"zone=EU, cba", "zone=EU;target=replica, cba", "zone=EU;target=primary, abc"})
  void zonesAreLearnedAndOutliveAReset(String settings, String order) {
    Connector connector = ingress(url + settings);
    answer(
        response(503, "", "X-QuestDB-Zone", "us"), BUSY, response(503, "", "X-QuestDB-Zone", "eu"));

    assertThat(sweep(connector)).isEqualTo("abc");
    assertThat(sweep(connector)).isEqualTo(order);
  }

  @Test
  void healthOutranksZone() {
    Connector connector = egress(url + "zone=eu");
    connector.connect(socket -> checked(connector, socket, ServerRole.PRIMARY, "us")).close();

    assertThat(sweep(connector)).isEqualTo("a");
  }

  @ParameterizedTest
  @CsvSource({
    "any,     REPLICA,         STANDALONE, 0",
    "primary, REPLICA,         STANDALONE, 1",
    "primary, PRIMARY_CATCHUP, PRIMARY,    0",
    "replica, PRIMARY,         REPLICA,    1",
    "replica, STANDALONE,      REPLICA,    1"
  })
  void aQueryClientTakesTheFirstNodeOfItsTarget(
      String target, ServerRole first, ServerRole others, int chosen) {
    Connector connector = egress(url + "target=" + target);

    try (WebSocket socket =
        connector.connect(s -> checked(connector, s, isNode(s, 0) ? first : others, null))) {
      assertThat(isNode(socket, chosen)).isTrue();
    }
  }

  @Test
  void aSenderLooksForAWritableNodeWhateverTheTarget() {
    nodes.get(0).header("X-QuestDB-Role", "REPLICA");
    nodes.get(1).header("X-QuestDB-Role", "PRIMARY");

    assertThat(sweep(ingress(url + "target=replica"))).isEqualTo("ab");
  }

  @Test
  void aConnectionThatTheCallerRefusesIsAbortedAndTheSweepMovesOn() {
    WebSocket[] refused = new WebSocket[1];

    try (WebSocket socket =
        egress(url)
            .connect(
                candidate -> {
                  if (isNode(candidate, 0)) {
                    refused[0] = candidate;
                    throw new ProtocolException("no SERVER_INFO");
                  }
                  return candidate;
                })) {
      assertThat(isNode(socket, 1)).isTrue();
      assertThat(refused[0].isOpen()).isFalse();
    }
  }

  private static WebSocket checked(
      Connector connector, WebSocket socket, ServerRole role, String zone) {
    connector.checkRole(socket, role, zone);
    return socket;
  }

  private boolean isNode(WebSocket socket, int index) {
    return socket.endpoint().port() == nodes.get(index).port();
  }

  private void answer(String... answers) {
    for (int i = 0; i < answers.length; i++) {
      char name = (char) ('a' + i);
      String answer = answers[i];
      nodes
          .get(i)
          .respondWith(
              request -> {
                tried.append(name);
                return answer;
              });
    }
  }

  private String sweep(Connector connector) {
    tried.setLength(0);
    Throwable failure = catchThrowable(() -> connector.connect().close());
    assertThat(failure == null || failure instanceof ConnectFailedException).isTrue();
    return tried.toString();
  }
}
