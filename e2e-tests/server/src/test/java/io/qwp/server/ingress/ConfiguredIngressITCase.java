package io.qwp.server.ingress;

import static io.qwp.server.support.Message.COMMIT;
import static io.qwp.server.support.Message.POLL;
import static io.qwp.server.support.Message.ROLLBACK;
import static io.qwp.server.support.Message.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import io.qwp.server.EmbeddedServer;
import io.qwp.server.settings.AckCoalescing;
import io.qwp.server.settings.Role;
import io.qwp.server.support.Bytes;
import io.qwp.server.support.Message;
import io.qwp.server.support.Message.Column;
import io.qwp.server.support.RawSocket;
import io.qwp.server.support.TestServer;
import io.qwp.server.support.Writer;
import io.qwp.server.support.Writer.Reply;
import io.qwp.server.wire.Status;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** A server with a row cap of 10, durable acknowledgements and UDP, and without rollback. */
class ConfiguredIngressITCase {
  private static final TestServer SERVER =
      new TestServer(
          settings ->
              settings
                  .maxUncommittedRows(10)
                  .maxFrameBytes(1000)
                  .durableAcks(true)
                  .ackCoalescing(AckCoalescing.FULL)
                  .udp(true)
                  .udpCommitInterval(Duration.ofMillis(10)));

  private final String table = TestServer.newTableName();
  private final String other = TestServer.newTableName();

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  @Test
  void reachingTheCapCommitsThatTableAndAnswersOnlyIfNothingElseIsOpen() throws IOException {
    try (Writer writer = SERVER.writer()) {
      writer.send(rows(table, 0, 9).deferred());
      writer.assertSilent();
      writer.send(rows(table, 9, 1).deferred());
      writer.assertOk(1);
      writer.send(rows(other, 0, 1).deferred(), rows(table, 10, 12).deferred());
      writer.assertSilent();
      assertThat(SERVER.count(table)).isEqualTo(22);
      assertThat(SERVER.count(other)).isZero();
    }
  }

  @Test
  void noOkPassesARowlessDeferredFrame() throws IOException {
    try (Writer writer = SERVER.writer()) {
      writer.send(Message.delta(0, "a").deferred(), rows(table, 0, 10).deferred());
      writer.assertSilent();
      assertThat(SERVER.count(table)).isEqualTo(10);
    }
  }

  @Test
  void withoutRollbackTheNextCommitStoresTheRows() throws IOException {
    try (Writer writer = SERVER.writer("X-QWP-Request-Rollback: true")) {
      assertThat(writer.headers).doesNotContainKeys("X-QWP-Max-Uncommitted-Rows", "X-QWP-Rollback");
      writer.send(rows(table, 0, 2).deferred(), ROLLBACK, COMMIT);
      writer.assertOk(2);
      assertThat(SERVER.count(table)).isEqualTo(2);
    }
  }

  @Test
  void framesOfOneReadShareACommitAndAnOkUpToEight() throws IOException {
    try (Writer writer = SERVER.writer()) {
      writer.send(
          IntStream.range(0, 11)
              .mapToObj(i -> rows(table, i, 1).committing())
              .toArray(byte[][]::new));
      assertThat(writer.assertOk(7)).containsExactly(entry(table, 1L));
      assertThat(writer.assertOk(10)).containsExactly(entry(table, 2L));
    }
  }

  @Test
  void owedOkPrecedesANackAndCoversNothingOfTheBadFrame() throws IOException {
    Column[] bad = {Column.longs("v", 8, 9), Column.timestamps(1, -1)};
    for (Message start : List.of(new Message(), rows(table, 7, 1))) {
      try (Writer writer = SERVER.writer()) {
        writer.send(rows(table, 0, 1).committing(), start.block(table, 2, bad).committing());
        writer.assertOk(0);
        writer.assertRejected(1, Status.WRITE_ERROR);
      }
    }
    assertThat(SERVER.csv(table, "v")).containsExactly("0", "0");
  }

  @Test
  void oversizedFrameIsClosedFromItsHeader() throws IOException {
    try (Writer writer = SERVER.writer()) {
      assertThat(writer.headers).containsEntry("X-QWP-Max-Batch-Size", "1000");
      writer.send(Arrays.copyOf(COMMIT, 1000));
      writer.assertOk(0);
      writer.write(Bytes.hex("82 FE 03E9 00000000"));
      writer.assertClosedWith(1009);
    }
  }

  @Test
  void durableAckWaitsForTrafficAndKeepsRisingAcrossADrop() throws IOException {
    try (Writer writer = SERVER.writer("X-QWP-Request-Durable-Ack: TRUE")) {
      assertThat(writer.headers).containsEntry("X-QWP-Durable-Ack", "enabled");
      writer.send(rows(table, 0, 1).committing());
      writer.assertOk(0);
      writer.send(POLL);
      assertThat(writer.reply()).isEqualTo(new Reply(0x02, -1, Map.of(table, 1L), ""));
      writer.assertOk(1);

      SERVER.execute("DROP TABLE " + table);
      writer.send(rows(table, 0, 1).deferred(), POLL);
      writer.assertSilent();
      writer.send(COMMIT);
      assertThat(writer.assertOk(4)).containsExactly(entry(table, 2L));
    }
  }

  @Test
  void localTierHasItsOwnStatus() throws IOException {
    try (Writer writer = SERVER.writer("X-QWP-Request-Durable-Ack: local")) {
      assertThat(writer.headers).containsEntry("X-QWP-Durable-Ack", "local");
      writer.send(rows(table, 0, 1).committing());
      writer.assertOk(0);
      writer.write(RawSocket.frame(RawSocket.PING, new byte[0]));
      assertThat(writer.reply().status()).isEqualTo(0x0E);
    }
  }

  @Test
  void handshakeWorksWithoutQwpHeaders() throws IOException {
    String protocol = "questdb.qwp.durable-ack.v1";
    try (Writer writer =
        new Writer(
            SERVER.connect(),
            "/api/v4/write?qwp_browser_handshake=v1",
            "Sec-WebSocket-Protocol: other, " + protocol)) {
      assertThat(writer.headers).containsEntry("Sec-WebSocket-Protocol", protocol);
      assertThat(writer.readMessage()).isEqualTo(ByteBuffer.wrap(Bytes.hex("01 E8030000 01")));
    }
  }

  @Test
  void demotedServerClosesWritersAndRefusesNewOnes() throws IOException {
    try (Writer writer = SERVER.writer()) {
      writer.send(rows(table, 0, 1).deferred());
      writer.assertSilent();
      SERVER.server.changeRole(Role.REPLICA);
      writer.send(COMMIT);
      writer.assertClosedWith(1000);
      assertThat(SERVER.count(table)).isZero();
      try (Writer refused = SERVER.writer()) {
        assertThat(refused.status).isEqualTo(421);
        assertThat(refused.headers).containsEntry("X-QuestDB-Role", "REPLICA");
      }
    } finally {
      SERVER.server.changeRole(Role.STANDALONE);
    }
  }

  @Test
  void datagramsCommitByTimerAndEndAtAFailedBlockButNotAtABadTableName() throws IOException {
    InetSocketAddress target = new InetSocketAddress(EmbeddedServer.HOST, SERVER.server.udpPort());
    Column[] bad = {Column.longs("v", 9), Column.timestamps(-1)};
    try (DatagramSocket socket =
        new DatagramSocket(new InetSocketAddress(EmbeddedServer.HOST, 0))) {
      for (byte[] datagram :
          List.of(
              new byte[] {1, 2},
              rows(table, 0, 1).block(table, 1, bad).andRows(table, 8, 1).committing(),
              ROLLBACK,
              rows("a/b", 0, 1).andRows(table, 1, 1).deferred())) {
        socket.send(new DatagramPacket(datagram, datagram.length, target));
      }
    }
    await().until(() -> SERVER.server.stats().commits(table) > 0 && SERVER.count(table) == 2);
    assertThat(SERVER.csv(table, "v")).containsExactly("0", "1");
  }
}
