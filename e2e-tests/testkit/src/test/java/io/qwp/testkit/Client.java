package io.qwp.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import org.awaitility.Awaitility;

/** A minimal ingress client for testing the fixtures. */
final class Client implements AutoCloseable {
  static final int DEFERRED = 0x01;
  static final int COMMITTING = 0x00;

  static {
    Awaitility.setDefaultTimeout(Duration.ofMinutes(1));
  }

  private final Socket socket;
  private final DataInputStream in;

  Client(int port) throws IOException {
    socket = new Socket("127.0.0.1", port);
    socket.setSoTimeout(60_000);
    in = new DataInputStream(socket.getInputStream());
    String request =
        "GET /write/v4 HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            + "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n";
    socket.getOutputStream().write(request.getBytes(US_ASCII));
    assertThat(Handshake.readHead(in)).startsWith("HTTP/1.1 101");
  }

  /** Sends one row that has only the server's timestamp. */
  void sendRow(String table, int flags) throws IOException {
    int payload = table.length() + 3;
    ByteBuffer frame = ByteBuffer.allocate(18 + payload).order(ByteOrder.LITTLE_ENDIAN);
    frame.put((byte) 0x82).put((byte) (0x80 | (12 + payload))).putInt(0);
    frame.put("QWP1".getBytes(US_ASCII)).put((byte) 1).put((byte) flags);
    frame.putShort((short) 1).putInt(payload);
    frame.put((byte) table.length()).put(table.getBytes(US_ASCII)).put((byte) 1).put((byte) 0);
    socket.getOutputStream().write(frame.array());
  }

  /** Reads an OK and returns its sequence. */
  long readOk() throws IOException {
    ByteBuffer reply = ByteBuffer.wrap(RawFrame.read(in).payload()).order(ByteOrder.LITTLE_ENDIAN);
    assertThat(reply.get()).isZero();
    return reply.getLong();
  }

  int unreadBytes() throws IOException {
    return in.available();
  }

  byte[] readToEnd() throws IOException {
    return in.readAllBytes();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
