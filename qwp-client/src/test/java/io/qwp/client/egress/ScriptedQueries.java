package io.qwp.client.egress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.types.ServerRole;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;

/** Base of the tests that play the server's part by hand. */
abstract class ScriptedQueries {
  private final List<ScriptedServer> servers = new ArrayList<>();
  private final List<QwpQueryClient> clients = new ArrayList<>();

  final ScriptedServer server = startServer("first");

  /** Servers go first, since a peer that is not reading would not answer a client's close. */
  @AfterEach
  void closeAll() {
    servers.forEach(ScriptedServer::close);
    clients.forEach(QwpQueryClient::close);
  }

  final ScriptedServer startServer(String nodeId) {
    ScriptedServer started =
        ScriptedServer.start().greeting(ServerFrames.serverInfo(ServerRole.STANDALONE, 0, nodeId));
    servers.add(started);
    return started;
  }

  final QwpQueryClient connect(String keys) {
    return closeLater(QwpQueryClient.fromConfig(server.url() + keys));
  }

  final QwpQueryClient closeLater(QwpQueryClient client) {
    clients.add(client);
    return client;
  }

  static void send(Peer peer, byte[]... messages) {
    for (byte[] message : messages) {
      peer.send(message);
    }
  }

  /** The client's next messages, such as "query 1", "credit 1 +40" and "cancel 1". */
  static List<String> receive(Peer peer, int count) {
    List<String> messages = new ArrayList<>();
    while (messages.size() < count) {
      byte[] message = peer.receive();
      ByteReader in = new ByteReader(message, 0, message.length);
      messages.add(
          switch (in.readU8()) {
            case 0x10 -> "query " + in.readLong();
            case 0x14 -> "cancel " + in.readLong();
            case 0x15 -> "credit " + in.readLong() + " +" + in.readVarint();
            default -> throw new AssertionError("unknown message kind " + message[0]);
          });
    }
    return messages;
  }

  static List<Long> values(QueryResult result) {
    return result.toList().stream().map(row -> row.getLong(0)).toList();
  }

  static long firstValue(ResultBatch batch) {
    return batch.column(0).getLong(0);
  }

  static QueryException assertFails(QueryException.Reason reason, ThrowingCallable call) {
    QueryException failure = catchThrowableOfType(QueryException.class, call);
    assertThat(failure).isNotNull();
    assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
    return failure;
  }
}
