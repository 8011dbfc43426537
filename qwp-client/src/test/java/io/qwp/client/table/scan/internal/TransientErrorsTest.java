package io.qwp.client.table.scan.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.egress.ServerFrames;
import io.qwp.client.table.scan.internal.cursor.RangeCursor;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.Filter;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.types.ServerRole;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Uses a scripted server for errors that newer QuestDB versions send and the embedded engine
 * cannot.
 */
class TransientErrorsTest {
  private static final Scan SCAN =
      Scan.of(
          Relation.of(
              new TableSchema(
                  "t",
                  1,
                  TableSchema.Kind.TABLE,
                  true,
                  List.of(new Column("v", ColumnType.LONG)),
                  null,
                  List.of(),
                  "NONE"),
              null));

  private final ScriptedServer server =
      ScriptedServer.start().greeting(ServerFrames.serverInfo(ServerRole.STANDALONE, 0, "node"));
  private final QwpQueryClient client = QwpQueryClient.fromConfig(server.url());
  private final Peer peer = server.accept();

  @AfterEach
  void close() {
    server.close();
    client.close();
  }

  @ParameterizedTest
  @CsvSource({
    "6, resource group queue is full",
    "11, query memory limit exceeded",
    "10, cancelled by user",
    "77, anything"
  })
  void aReadGoesOnAfterARefusalWithinItsResult(int status, String text) {
    CompletableFuture<List<Long>> read = read();
    awaitQuery();
    peer.send(ServerFrames.longs(1, 0, 1, 2));
    peer.send(ServerFrames.error(1, status, text));
    awaitQuery();
    peer.send(ServerFrames.longs(2, 0, 1, 2, 3));
    peer.send(ServerFrames.end(2, 0, 3));

    assertThat(read.join()).containsExactly(1L, 2L, 3L);
  }

  @ParameterizedTest
  @CsvSource({"5, table does not exist [table=queue]", "6, inconvertible value"})
  void aFaultInTheQueryEndsTheRead(int status, String text) {
    CompletableFuture<List<Long>> read = read();
    awaitQuery();
    peer.send(ServerFrames.error(1, status, text));

    assertThatThrownBy(read::join).hasMessageContaining(text);
  }

  @Test
  void aFilteredScanAvoidsCoveringIndexes() {
    assertThat(SCAN.where(Filter.ofSql("v = 1")).toString())
        .startsWith("SELECT /*+ no_covering */ ");
  }

  private CompletableFuture<List<Long>> read() {
    return CompletableFuture.supplyAsync(
        () -> {
          List<Long> values = new ArrayList<>();
          try (RangeCursor cursor =
              new RangeCursor(client, SCAN, RangePosition.of(TimeRange.ALL), ScanListener.NONE)) {
            while (!cursor.isFinished()) {
              cursor.poll().stream()
                  .flatMap(step -> step.runs().stream())
                  .forEach(run -> run.batch().forEachRow(row -> values.add(row.getLong(0))));
            }
          }
          return values;
        });
  }

  /** Waits for the next query, skipping the credit messages in between. */
  private void awaitQuery() {
    byte[] message = peer.receive();
    if (message[0] != 0x10) {
      awaitQuery();
    }
  }
}
