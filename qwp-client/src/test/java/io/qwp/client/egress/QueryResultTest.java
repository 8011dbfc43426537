package io.qwp.client.egress;

import static io.qwp.client.egress.ServerFrames.cancelled;
import static io.qwp.client.egress.ServerFrames.end;
import static io.qwp.client.egress.ServerFrames.error;
import static io.qwp.client.egress.ServerFrames.execDone;
import static io.qwp.client.egress.ServerFrames.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.Binds;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.Row;
import io.qwp.client.egress.QueryException.Reason;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.types.QwpType;
import io.qwp.testkit.Peer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryResultTest extends ScriptedQueries {
  private final QwpQueryClient client = connect("");
  private final Peer peer = server.accept();

  @Test
  void rowsMayBeKeptPastTheirQueryAndConnection() {
    QueryResult result = client.query("select");
    send(peer, longs(1, 0, 1, 2), longs(1, 1, 3), end(1, 1, 3));

    List<Row> rows = result.toList();
    peer.cut();
    client.close();

    assertThat(rows).map(row -> row.getLong("x")).containsExactly(1L, 2L, 3L);
    assertThat(result.completion()).isEqualTo(new Completion(3, -1, Completion.RETURNED_ROWS));
    assertThatIllegalStateException().isThrownBy(result::iterator).withMessageContaining("once");
  }

  @Test
  void anEmptyResultHasColumnsAndNoBatch() {
    QueryResult result = client.query("select");
    send(peer, longs(1, 0), end(1, 0, 0));

    assertThat(result.columns()).containsExactly(new ResultColumn("x", QwpType.LONG));
    assertThat(result.nextBatch()).isNull();
  }

  @Test
  void refusesASecondQueryUntilTheFirstHasEnded() {
    QueryResult first = client.query("select");

    assertThatIllegalStateException()
        .isThrownBy(() -> client.query("select"))
        .withMessageContaining("one query at a time");

    send(peer, longs(1, 0, 1), end(1, 0, 1));
    assertThat(values(first)).containsExactly(1L);
    client.query("select");
    assertThat(receive(peer, 2)).containsExactly("query 1", "query 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "5 | [7] bad: timeout, query aborted | PARSE_ERROR | REJECTED",
        "11 | out of memory | LIMIT_EXCEEDED | REJECTED",
        "11 | timeout, query aborted [fd=5] | LIMIT_EXCEEDED | TIMEOUT",
        "77 | timeout, query aborted | UNKNOWN | TIMEOUT",
        "10 | cancelled by user | CANCELLED | CANCELLED"
      })
  void aServerErrorIsTypedAndKeepsTheConnection(
      int code, String text, ServerStatus status, Reason reason) {
    QueryResult result = client.query("select");
    send(peer, longs(1, 0, 1), error(1, code, text));

    assertThat(firstValue(result.nextBatch())).isEqualTo(1);
    QueryException failure = assertFails(reason, result::nextBatch);
    assertThat(failure.status()).isEqualTo(status);
    assertThat(failure.serverMessage()).isEqualTo(text);
    assertThat(failure.isRetryable()).isEqualTo(reason != Reason.REJECTED);

    peer.send(execDone(2, 4));
    assertThat(client.execute("insert").rowsAffected()).isEqualTo(4);
    assertThat(server.connections()).isEqualTo(1);
  }

  @Test
  void aCallbacksBatchIsValidAfterwardsOnlyIfMaterialized() {
    QueryResult result = client.query("select");
    send(peer, longs(1, 0, 1), longs(1, 1, 2), end(1, 1, 2));
    List<ResultBatch> kept = new ArrayList<>();

    result.forEachBatch(batch -> kept.add(kept.isEmpty() ? batch.materialize() : batch));

    assertThat(firstValue(kept.get(0))).isEqualTo(1);
    assertThatIllegalStateException().isThrownBy(() -> firstValue(kept.get(1)));
  }

  @Test
  void aCallbackCanWaitForItsOwnQueryOnlyWithATimeout() {
    QueryResult result = client.query("select");
    peer.send(longs(1, 0, 1));

    Completion completion =
        result.forEachRow(
            row -> {
              assertThatIllegalStateException().isThrownBy(result::completion);
              assertThat(result.awaitCompletion(Duration.ofMillis(1))).isFalse();
              peer.send(end(1, 0, 1));
              assertThat(result.awaitCompletion(Duration.ofMinutes(1))).isTrue();
              assertThat(row.getLong(0)).isEqualTo(1);
            });

    assertThat(completion.rowsReturned()).isEqualTo(1);
  }

  @Test
  void aCallbacksExceptionIsPassedOnAndFreesTheClient() {
    QueryResult result = client.query("select");
    send(peer, longs(1, 0, 1), cancelled(1));
    RuntimeException mine = new ArithmeticException();

    assertThatThrownBy(
            () ->
                result.forEachRow(
                    row -> {
                      throw mine;
                    }))
        .isSameAs(mine);

    client.query("select");
    assertThat(receive(peer, 3)).containsExactly("query 1", "cancel 1", "query 2");
  }

  @Test
  void waitingNeitherCancelsNorLosesRows() {
    QueryResult result = client.query("select");
    peer.send(longs(1, 0, 1));
    assertThat(result.awaitCompletion(Duration.ofMillis(20))).isFalse();
    assertThat(result.isDone()).isFalse();

    peer.send(end(1, 0, 1));
    assertThat(result.awaitCompletion(Duration.ofMinutes(1))).isTrue();

    assertThat(result.isDone()).isTrue();
    assertThat(values(result)).containsExactly(1L);
    client.query("select");
    assertThat(receive(peer, 2)).containsExactly("query 1", "query 2");
  }

  @Test
  void aQueryKeepsTheBindsThatItWasGiven() {
    Binds binds = new Binds().setByte(0, (byte) 7);
    Query query = Query.of("s").withBinds(binds);
    binds.setInt(1, 8);

    client.query(query);

    assertThat(peer.receive()).endsWith('s', 0, 1, QwpType.BYTE.code(), 0, 7);
  }

  @Test
  void refusesWaitsThatCouldOverflow() {
    Query query = Query.of("select");

    assertThatIllegalArgumentException().isThrownBy(() -> query.withTimeout(Duration.ofDays(25)));
    assertThatIllegalArgumentException().isThrownBy(() -> query.withTimeout(Duration.ofNanos(-1)));
    assertThat(query.withTimeout(Duration.ofNanos(1)).timeoutMillis()).contains(1L);
  }
}
