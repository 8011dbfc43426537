package io.qwp.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.Locale;

/**
 * A minimal HTTP implementation, to ask a server for its features and to relay a WebSocket upgrade.
 */
final class Handshake {
  private static final int TIMEOUT_MILLIS = 30_000;

  private Handshake() {}

  /** Returns whether an ingress upgrade that asks for a feature gets its confirming header. */
  static boolean grants(String host, int port, String feature, String value) {
    String request =
        String.join(
            "\r\n",
            "GET /write/v4 HTTP/1.1",
            "Host: " + host + ':' + port,
            "Upgrade: websocket",
            "Connection: Upgrade",
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
            "Sec-WebSocket-Version: 13",
            "X-QWP-Request-" + feature + ": " + value + "\r\n\r\n");
    try (Socket socket = new Socket(host, port)) {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      return hasHeader(readHead(new DataInputStream(socket.getInputStream())), "X-QWP-" + feature);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a request's or response's head, with its blank line. */
  static String readHead(DataInputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      head.append((char) in.readUnsignedByte());
    }
    return head.toString();
  }

  static boolean hasHeader(String head, String name) {
    return head.toLowerCase(Locale.ROOT).contains("\r\n" + name.toLowerCase(Locale.ROOT) + ':');
  }
}
