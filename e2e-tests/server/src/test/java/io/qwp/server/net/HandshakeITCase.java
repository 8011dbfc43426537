package io.qwp.server.net;

import static io.qwp.server.support.RawSocket.frame;
import static io.qwp.server.support.RawSocket.upgrade;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.server.support.Bytes;
import io.qwp.server.support.Message;
import io.qwp.server.support.RawSocket;
import io.qwp.server.support.Reader;
import io.qwp.server.support.TestServer;
import io.qwp.server.support.Writer;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HandshakeITCase {
  private final TestServer server = TestServer.shared();

  @Test
  void upgradeConfirmsOnlyWhatWasAskedAndIsThere() throws IOException {
    try (Writer plain = server.writer();
        Writer asking =
            server.writer("X-QWP-Request-Rollback: true", "X-QWP-Request-Durable-Ack: true")) {
      assertThat(plain.headers)
          .containsEntry("Sec-WebSocket-Accept", "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")
          .containsEntry("X-QWP-Version", "1")
          .containsEntry("X-QWP-Max-Batch-Size", "2097138")
          .containsEntry("X-QuestDB-Role", "STANDALONE")
          .doesNotContainKey("X-QWP-Rollback");
      assertThat(asking.headers)
          .containsEntry("X-QWP-Rollback", "enabled")
          .containsEntry("X-QWP-Max-Uncommitted-Rows", "1000000")
          .doesNotContainKey("X-QWP-Durable-Ack");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Upgrade: websocket, Upgrade: h2c, 400",
    "ZQ==, ZQ, 400",
    "Host:, Origin:, 400",
    "Version: 13, Version: 8, 426",
    "/write/v4, /write/v9, 404"
  })
  void refusesABadUpgrade(String good, String bad, int status) throws IOException {
    try (RawSocket socket = server.request(upgrade("/write/v4").replace(good, bad))) {
      assertThat(socket.status).isEqualTo(status);
    }
  }

  @Test
  void bytesThatFollowTheRequestDropTheConnection() {
    assertThatThrownBy(() -> server.request(upgrade("/write/v4") + "x"))
        .isInstanceOf(IOException.class);
  }

  @Test
  void otherPathsReachTheEngine() throws IOException {
    int port = server.server.port();
    assertThat(TestServer.http(port, "/exec?query=SELECT+6*7")).contains("\"dataset\":[[42]]");
    assertThat(TestServer.http(port, "/exp?query=long_sequence(200000)").lines()).hasSize(200_001);
    assertThat(TestServer.http(port, "/ping")).isEmpty();
    assertThat(TestServer.http(port, "/index.html")).containsIgnoringCase("<title>QuestDB");
  }

  @ParameterizedTest
  @CsvSource({"0x02, 1002", "0x80, 1002", "0x81, 1003"})
  void fragmentsAndTextCloseIngressAndDropEgress(int kind, int code) throws IOException {
    try (Writer writer = server.writer();
        Reader reader = server.reader()) {
      writer.write(frame(kind, Message.COMMIT));
      writer.assertClosedWith(code);
      reader.write(frame(kind, Message.COMMIT));
      reader.assertDropped();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"82 00", "C2 80 00000000", "83 80 00000000", "09 80", "89 FE", "88 81"})
  void malformedFrameDropsTheConnectionWithoutAClose(String hex) throws IOException {
    try (Writer writer = server.writer()) {
      writer.write(Bytes.hex(hex));
      writer.assertDropped();
    }
  }

  @Test
  void acceptsAZeroMaskALongFormLengthAndAFrameInPieces() throws IOException {
    try (Writer writer = server.writer()) {
      for (byte b :
          new Bytes().raw(Bytes.hex("82 FE 000C 00000000")).raw(Message.COMMIT).toArray()) {
        writer.write(new byte[] {b});
      }
      writer.assertOk(0);
    }
  }

  @ParameterizedTest
  @CsvSource({"'', 1000", "03E9, 1001", "03EC, 1002", "03EE, 1000", "07D0, 1002", "0FA0, 4000"})
  void closeFollowsOwedAcksAndEchoesALegalCode(String sent, int echoed) throws IOException {
    try (Writer writer = server.writer()) {
      Bytes frames = new Bytes().raw(frame(RawSocket.BINARY, Message.COMMIT));
      writer.write(frames.raw(frame(RawSocket.CLOSE, Bytes.hex(sent))).toArray());
      writer.assertOk(0);
      writer.assertClosedWith(echoed);
    }
  }
}
