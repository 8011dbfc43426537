package io.qwp.client.egress;

import static io.qwp.client.egress.ServerFrames.cancelled;
import static io.qwp.client.egress.ServerFrames.end;
import static io.qwp.client.egress.ServerFrames.execDone;
import static io.qwp.client.egress.ServerFrames.longs;
import static io.qwp.client.egress.ServerFrames.symbols;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.Keys;
import io.qwp.client.egress.QueryException.Reason;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.transport.Threads;
import io.qwp.testkit.Peer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CancellationTest extends ScriptedQueries {
  private static final String PATIENT = "query_close_timeout_ms=60000;";

  @Test
  void lateBatchesAreCreditedAndTheirSymbolsKept() {
    QwpQueryClient client = connect(PATIENT + "initial_credit=10;");
    Peer peer = server.accept();
    QueryResult result = client.query("select");
    byte[] late = symbols(1, 0, new String[] {"late"}, 0);

    result.cancel();
    result.cancel();
    send(peer, late, cancelled(1));

    assertFails(Reason.CANCELLED, result::nextBatch);
    QueryResult next = client.query("select");
    assertThat(receive(peer, 5))
        .containsExactly(
            "query 1", "cancel 1", "credit 1 +1", "credit 1 +" + late.length, "query 2");
    peer.send(symbols(2, 1, new String[0], 0));
    assertThat(next.nextBatch().row(0).getString(0)).isEqualTo("late");
  }

  @Test
  void aResultThatLostRowsToACancelNeverLooksComplete() {
    QwpQueryClient client = connect(PATIENT);
    QueryResult result = client.query("select");

    result.cancel();
    send(server.accept(), longs(1, 0, 1), end(1, 0, 1));

    assertFails(Reason.CANCELLED, result::toList);
  }

  @Test
  void aStatementThatFinishedDespiteTheCancelReportsSo() {
    QwpQueryClient client = connect(PATIENT);
    QueryResult result = client.query("insert");

    result.cancel();
    server.accept().send(execDone(1, 3));

    assertThat(result.completion().rowsAffected()).isEqualTo(3);
  }

  @Test
  void closingEarlyAbandonsTheResultAndReturnsItsCredit() {
    QwpQueryClient client = connect(PATIENT + "initial_credit=10;");
    Peer peer = server.accept();
    QueryResult result = client.query("select");
    byte[] batch = longs(1, 0, 1);
    send(peer, batch, cancelled(1));
    result.nextBatch();

    result.close();

    assertFails(Reason.ABANDONED, result::completion);
    assertThat(receive(peer, 4))
        .containsExactly("query 1", "cancel 1", "credit 1 +1", "credit 1 +" + batch.length);
    assertThat(client.isConnected()).isTrue();
  }

  @Test
  void closingAnEndedResultWithUnreadRowsAbandonsItToo() {
    QueryResult result = connect("").query("select");
    send(server.accept(), longs(1, 0, 1), end(1, 0, 1));
    assertThat(result.awaitCompletion(Duration.ofMinutes(1))).isTrue();

    result.close();

    assertFails(Reason.ABANDONED, result::nextBatch);
  }

  @Test
  void aServerThatIgnoresTheCancelLosesItsConnection() {
    QwpQueryClient client = connect("query_close_timeout_ms=20;");
    QueryResult result = client.query("select");

    assertThat(client.abandonQuery()).isFalse();

    assertFails(Reason.CANCEL_TIMEOUT, result::nextBatch);
    server.accept().awaitClosed();
    client.query("select");
    assertThat(receive(server.accept(), 1)).containsExactly("query 1");
  }

  @Test
  void aDeadlineFailsAtOnceAndTheNextQueryWaitsForTheServer() {
    QwpQueryClient client = connect(PATIENT + "query_timeout_ms=100;");
    Peer peer = server.accept();
    QueryResult result = client.query("select");

    assertFails(Reason.TIMEOUT, result::nextBatch);
    assertFails(Reason.TIMEOUT, result::completion);
    result.close();
    assertThat(receive(peer, 2)).containsExactly("query 1", "cancel 1");

    send(peer, longs(1, 0, 1), cancelled(1));
    QueryResult next = client.query(Query.of("select").withTimeout(Duration.ZERO));
    assertThat(next.awaitCompletion(Duration.ofMillis(150))).isFalse();
    send(peer, longs(2, 0, 2), end(2, 0, 1));
    assertThat(values(next)).containsExactly(2L);
    assertThat(server.connections()).isEqualTo(1);
  }

  @Test
  void aQueryCanHaveADeadlineOfItsOwn() {
    QwpQueryClient client = connect("");

    assertFails(
        Reason.TIMEOUT, () -> client.execute(Query.of("x").withTimeout(Duration.ofMillis(10))));
  }

  @Test
  void anotherThreadCanCancelABlockedRead() {
    QueryResult result = connect("query_close_timeout_ms=20;").query("select");
    Reader reader = new Reader(() -> assertFails(Reason.CANCEL_TIMEOUT, result::nextBatch));

    result.cancel();

    reader.done.join();
  }

  @Test
  void anotherThreadCanCloseTheClientUnderABlockedRead() {
    QwpQueryClient client = connect("");
    QueryResult result = client.query("select");
    Reader reader = new Reader(() -> assertFails(Reason.CLOSED, result::nextBatch));

    client.close();

    reader.done.join();
    assertFails(Reason.CLOSED, () -> client.query("select"));
    assertThat(server.connections()).isEqualTo(1);
  }

  @Test
  void anotherThreadCanCloseTheClientWhileItConnects() {
    server.greeting(null);
    QwpQueryClient client =
        closeLater(
            QwpQueryClient.builder(server.url())
                .set(Keys.SERVER_INFO_TIMEOUT_MS, 600_000L)
                .buildUnconnected());
    Reader reader =
        new Reader(
            () -> {
              assertFails(Reason.CLOSED, () -> client.query("select"));
              assertThat(Thread.interrupted()).isFalse();
            });
    Peer peer = server.accept();

    client.close();

    peer.awaitClosed();
    reader.done.join();
  }

  @Test
  void anInterruptEndsABlockedReadAndKeepsTheFlag() {
    QwpQueryClient client = connect("");
    QueryResult result = client.query("select");
    Reader reader =
        new Reader(
            () -> {
              assertThatThrownBy(result::nextBatch).isInstanceOf(QwpInterruptedException.class);
              result.close();
              assertThat(Thread.interrupted()).isTrue();
            });

    reader.thread.interrupt();

    reader.done.join();
    assertThat(client.isConnected()).isFalse();
  }

  /** A thread that has blocked in a call. */
  private static final class Reader {
    final CompletableFuture<Void> done;
    Thread thread;

    Reader(Runnable call) {
      done = CompletableFuture.runAsync(call, task -> thread = new Thread(task));
      thread.start();
      await()
          .pollInterval(Duration.ofMillis(2))
          .atMost(Duration.ofMinutes(1))
          .until(() -> Threads.isWaiting(thread) || done.isDone());
    }
  }
}
