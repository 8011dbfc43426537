package io.qwp.client.egress;

import static io.qwp.client.egress.ServerFrames.end;
import static io.qwp.client.egress.ServerFrames.execDone;
import static io.qwp.client.egress.ServerFrames.longs;
import static io.qwp.client.egress.ServerFrames.symbols;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.egress.QueryException.Reason;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ProtocolException;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryFailoverTest extends ScriptedQueries {
  private final ScriptedServer second =
      startServer("second")
          .onConnect(
              peer -> {
                peer.receive();
                send(peer, longs(1, 0, 1), longs(1, 1, 2), end(1, 1, 2));
                peer.awaitClosed();
              });

  private QwpQueryClient connectToBoth(String keys) {
    return connect("addr=" + second.address() + ";" + keys);
  }

  /** Sends the messages and drops the connection, having read the request so that none is lost. */
  private void answerAndCut(byte[]... messages) {
    Peer peer = server.accept();
    peer.receive();
    send(peer, messages);
    peer.cut();
  }

  @Test
  void runsAgainElsewhereWhileNoRowHasBeenRead() {
    QwpQueryClient client = connectToBoth("");
    QueryResult result = client.query("select");
    answerAndCut(longs(1, 0, 99));

    assertThat(client.serverInfo().nodeId()).isEqualTo("first");
    assertThat(result.awaitCompletion(Duration.ofMinutes(1))).isTrue();

    assertThat(values(result)).containsExactly(1L, 2L);
    assertThat(client.serverInfo().nodeId()).isEqualTo("second");
  }

  @Test
  void malformedBytesDemoteTheEndpointToo() {
    QueryResult result = connectToBoth("").query("select");
    server.accept().send(new byte[] {1, 2, 3});

    assertThat(values(result)).containsExactly(1L, 2L);
    assertThat(server.connections()).isEqualTo(1);
  }

  @Test
  void neverRepeatsRowsUnasked() {
    QwpQueryClient client = connectToBoth("");
    QueryResult result = client.query("select");
    answerAndCut(longs(1, 0, 1));
    result.nextBatch();

    assertThat(assertFails(Reason.CONNECTION_LOST, result::nextBatch))
        .hasMessageContaining("withRestartListener");

    assertThat(second.connections()).isZero();
    assertThat(values(client.query("select"))).containsExactly(1L, 2L);
  }

  @Test
  void tellsTheListenerBeforeRowsAreRepeated() {
    List<Object> events = new ArrayList<>();
    Query query = Query.of("select").withRestartListener(() -> events.add("restart"));
    QueryResult result = connectToBoth("").query(query);
    answerAndCut(longs(1, 0, 1));

    result.forEachRow(row -> events.add(row.getLong(0)));

    assertThat(events).containsExactly(1L, "restart", 1L, 2L);
  }

  @Test
  void refusesARerunWhoseColumnsDiffer() {
    QueryResult result = connectToBoth("").query("select");
    answerAndCut(symbols(1, 0, new String[0]));
    result.columns();

    assertThat(assertFails(Reason.CONNECTION_LOST, result::nextBatch))
        .hasMessageContaining("other columns");
  }

  @Test
  void doesNotRunAStatementTwice() {
    server.onConnect(
        peer -> {
          peer.receive();
          peer.cut();
        });

    assertThat(assertFails(Reason.CONNECTION_LOST, () -> connectToBoth("").execute("vacuum")))
        .hasMessageContaining("may or may not have run");
    assertFails(
        Reason.CONNECTION_LOST,
        () ->
            connectToBoth("").query("with a as (select 1) Insert into t select * from a").toList());
    assertThat(second.connections()).isZero();
  }

  @Test
  void aStatementTakesANewConnectionIfTheIdleOneHasEnded() {
    QwpQueryClient client = connect("");
    server.accept().cut();
    await().atMost(Duration.ofMinutes(1)).until(() -> !client.isConnected());
    server.onConnect(peer -> peer.send(execDone(1, 1)));

    assertThat(client.execute("insert").rowsAffected()).isEqualTo(1);
  }

  @Test
  void reportsTheFailureWhenOff() {
    QueryResult offByKey = connectToBoth("failover=off;").query("select");
    answerAndCut();
    QueryResult offByQuery = connectToBoth("").query(Query.of("select").withoutFailover());
    answerAndCut(new byte[] {1});

    assertThat(assertFails(Reason.CONNECTION_LOST, offByKey::nextBatch).isRetryable()).isTrue();
    assertThatThrownBy(offByQuery::nextBatch).isInstanceOf(ProtocolException.class);
    assertThat(second.connections()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"503, '', 8", "503, failover_max_attempts=3;, 3", "401, '', 1"})
  void makesALimitedNumberOfSweeps(int status, String keys, int sweeps) {
    QueryResult result = connect("failover_backoff_max_ms=1;" + keys).query("select");
    server.refuseWith(status);
    answerAndCut();

    assertThatThrownBy(result::nextBatch).isInstanceOf(ConnectFailedException.class);
    assertThat(server.requests()).hasSize(1 + sweeps);
  }

  @Test
  void givesUpOnAServerThatDropsEveryRun() {
    server.onConnect(
        peer -> {
          peer.receive();
          peer.cut();
        });
    QueryResult result =
        connect("failover_backoff_max_ms=1;failover_max_attempts=2;").query("select");

    assertFails(Reason.CONNECTION_LOST, result::nextBatch);
    assertThat(server.connections()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "failover_max_duration_ms=50;, io.qwp.client.error.ConnectFailedException",
    "failover_max_duration_ms=0;query_timeout_ms=200;, io.qwp.client.egress.QueryException"
  })
  void timeLimitsAnOutageToo(String keys, Class<?> failure) {
    QueryResult result = connect("failover_max_attempts=1000000;" + keys).query("select");
    server.refuseWith(503);
    answerAndCut();

    assertThatThrownBy(result::nextBatch).isInstanceOf(failure);
  }

  @Test
  void aRequestThatIsTooLargeIsNotSentAgain() {
    QueryResult result = connectToBoth("").query("select");
    server.accept().close(1009);

    assertThat(assertFails(Reason.REJECTED, result::nextBatch))
        .hasMessageContaining("http.recv.buffer.size");
  }

  @ParameterizedTest
  @CsvSource({"'', 1", "failover_max_attempts=3;, 3", "failover_max_attempts=3;failover=off;, 1"})
  void retriesTheFirstConnectOnlyWhenALimitIsSet(String keys, int sweeps) {
    server.refuseWith(503);

    assertThatThrownBy(() -> connect(keys)).isInstanceOf(ConnectFailedException.class);
    assertThat(server.requests()).hasSize(sweeps);
  }
}
