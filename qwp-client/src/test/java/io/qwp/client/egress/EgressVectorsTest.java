package io.qwp.client.egress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.Binds;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.Row;
import io.qwp.client.codec.ServerInfo;
import io.qwp.client.codec.VectorFiles;
import io.qwp.client.types.QwpType;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays each recorded conversation: our requests must be the Go client's, and so our values. */
class EgressVectorsTest {
  @ParameterizedTest
  @MethodSource("io.qwp.client.codec.VectorFiles#egress")
  void sendsAndReadsWhatTheGoClientDid(String name) {
    JsonNode vector = VectorFiles.read(name);
    List<byte[]> sent = new CopyOnWriteArrayList<>();
    try (ScriptedServer server = ScriptedServer.start().onConnect(p -> play(vector, p, sent));
        QwpQueryClient client =
            QwpQueryClient.fromConfig(
                server.url() + "failover=off;" + vector.get("config").asText())) {
      assertServerInfo(client.serverInfo(), vector.get("serverInfo"));
      for (JsonNode query : vector.get("queries")) {
        assertQuery(client, query);
      }
    }
    assertThat(sent).containsExactlyElementsOf(VectorFiles.frames(vector.get("clientFrames")));
  }

  private static void play(JsonNode vector, Peer peer, List<byte[]> sent) {
    Iterator<byte[]> frames = VectorFiles.frames(vector.get("frames")).iterator();
    for (char turn : vector.get("order").asText().toCharArray()) {
      if (turn == 'S') {
        peer.send(frames.next());
      } else {
        sent.add(peer.receive());
      }
    }
    while (true) {
      sent.add(peer.receive());
    }
  }

  private static void assertServerInfo(ServerInfo info, JsonNode expected) {
    assertThat(info.role().ordinal()).isEqualTo(expected.get("role").asInt());
    assertThat(Long.toUnsignedString(info.epoch())).isEqualTo(expected.get("epoch").asText());
    assertThat(info.capabilities()).isEqualTo((int) expected.get("capabilities").asLong());
    assertThat(info.clock())
        .isEqualTo(Instant.ofEpochSecond(0, expected.get("serverWallNs").asLong()));
    assertThat(info.clusterId()).isEqualTo(expected.get("clusterId").asText());
    assertThat(info.nodeId()).isEqualTo(expected.get("nodeId").asText());
    assertThat(info.zone()).isEqualTo(expected.get("zoneId").textValue());
  }

  private static void assertQuery(QwpQueryClient client, JsonNode expected) {
    Query query = Query.of(expected.get("sql").asText(), binds(expected.get("binds")));
    List<ResultBatch> batches = new ArrayList<>();
    try (QueryResult result = client.query(query)) {
      QueryException failure =
          catchThrowableOfType(
              QueryException.class,
              () ->
                  result.forEachBatch(
                      batch -> {
                        batches.add(batch.materialize());
                        if (expected.has("cancelAfterBatch")) {
                          result.cancel();
                        }
                      }));
      JsonNode end = expected.get("end");
      if (expected.has("cancelAfterBatch")) {
        assertThat(failure.reason()).isEqualTo(QueryException.Reason.CANCELLED);
      } else if (end.has("status")) {
        assertThat(failure.status().code()).isEqualTo(end.get("status").asInt());
        assertThat(failure.serverMessage()).isEqualTo(end.get("message").asText());
      } else {
        assertThat(result.columns()).isEqualTo(VectorFiles.columns(expected.get("columns")));
        assertThat(result.completion())
            .isEqualTo(
                new Completion(
                    end.path("totalRows").asLong(0),
                    end.path("rowsAffected").asLong(-1),
                    end.path("opType").asInt(Completion.RETURNED_ROWS)));
      }
    }
    assertRows(batches, expected);
  }

  private static void assertRows(List<ResultBatch> batches, JsonNode expected) {
    assertThat(batches)
        .map(ResultBatch::rowCount)
        .isEqualTo(
            VectorFiles.stream(expected.get("batchRowCounts"))
                .map(JsonNode::asInt)
                .filter(count -> count > 0)
                .toList());
    List<ResultColumn> columns = VectorFiles.columns(expected.get("columns"));
    Iterator<JsonNode> rows = expected.get("rows").iterator();
    for (ResultBatch batch : batches) {
      for (Row row : batch) {
        JsonNode cells = rows.next();
        for (int i = 0; i < columns.size(); i++) {
          assertThat(row.getObject(i))
              .as("%s, row %d", columns.get(i), row.index())
              .isEqualTo(VectorFiles.value(columns.get(i).type(), cells.get(i)));
        }
      }
    }
  }

  private static Binds binds(JsonNode listed) {
    Binds binds = new Binds();
    for (JsonNode bind : listed) {
      int index = binds.count();
      QwpType type = VectorFiles.type(bind);
      JsonNode cell = bind.get("value");
      Object value = VectorFiles.value(type, cell);
      if (value == null) {
        binds.setNull(index, type, bind.path("scale").asInt(bind.path("precisionBits").asInt()));
      } else if (value instanceof BigDecimal decimal) {
        binds.setDecimal(index, type, decimal);
      } else {
        switch (type) {
          case DATE -> binds.setDate(index, cell.asLong());
          case TIMESTAMP_NANOS -> binds.setTimestampNanos(index, cell.asLong());
          default -> binds.setObject(index, value);
        }
      }
    }
    return binds;
  }
}
