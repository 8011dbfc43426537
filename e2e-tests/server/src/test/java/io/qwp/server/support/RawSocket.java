package io.qwp.server.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** A WebSocket client that sends exactly what a test says, right or wrong. */
public class RawSocket implements AutoCloseable {
  public static final int BINARY = 0x82;
  public static final int CLOSE = 0x88;
  public static final int PING = 0x89;
  public static final int PONG = 0x8A;

  private static final byte[] MASK = {0x12, 0x34, 0x56, (byte) 0xF8};

  /** A frame by its first byte. */
  public record Frame(int kind, ByteBuffer payload) {}

  public final int status;
  public final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Socket socket;
  private final DataInputStream in;

  /** Sends a request and reads the head of the response. */
  public RawSocket(Socket socket, String request) throws IOException {
    this.socket = socket;
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    socket.getOutputStream().write(request.getBytes(ISO_8859_1));
    status = Integer.parseInt(line().split(" ")[1]);
    for (String line = line(); !line.isEmpty(); line = line()) {
      String[] header = line.split(":", 2);
      headers.put(header[0], header[1].strip());
    }
  }

  /** Returns an upgrade request with further header lines. */
  public static String upgrade(String target, String... headers) {
    return get(
        target,
        "Upgrade: websocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            + "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ=="
            + (headers.length == 0 ? "" : "\r\n" + String.join("\r\n", headers)));
  }

  public static String get(String target, String header) {
    return "GET " + target + " HTTP/1.1\r\nHost: localhost\r\n" + header + "\r\n\r\n";
  }

  /** Returns a masked frame. */
  public static byte[] frame(int kind, byte[] payload) {
    ByteBuffer frame = ByteBuffer.allocate(payload.length + 14).put((byte) kind);
    if (payload.length < 126) {
      frame.put((byte) (0x80 | payload.length));
    } else {
      frame.put((byte) 0xFF).putLong(payload.length);
    }
    frame.put(MASK);
    for (int i = 0; i < payload.length; i++) {
      frame.put((byte) (payload[i] ^ MASK[i & 3]));
    }
    return Arrays.copyOf(frame.array(), frame.position());
  }

  public void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  /** Sends binary messages in one write. */
  public void send(byte[]... messages) throws IOException {
    Bytes all = new Bytes();
    for (byte[] message : messages) {
      all.raw(frame(BINARY, message));
    }
    write(all.toArray());
  }

  public Frame read() throws IOException {
    int kind = in.readUnsignedByte();
    int length = in.readUnsignedByte();
    length = length == 127 ? (int) in.readLong() : length == 126 ? in.readUnsignedShort() : length;
    byte[] payload = new byte[length];
    in.readFully(payload);
    return new Frame(kind, ByteBuffer.wrap(payload).order(ByteOrder.LITTLE_ENDIAN));
  }

  public ByteBuffer readMessage() throws IOException {
    Frame frame = read();
    assertThat(frame.kind()).isEqualTo(BINARY);
    return frame.payload();
  }

  /** Asserts that all frames so far have been handled, and that no reply is pending. */
  public void assertSilent() throws IOException {
    write(frame(PING, new byte[] {7}));
    assertThat(read()).isEqualTo(new Frame(PONG, ByteBuffer.wrap(new byte[] {7})));
  }

  public void assertClosedWith(int code) throws IOException {
    Frame frame = read();
    assertThat(frame.kind()).isEqualTo(CLOSE);
    assertThat(frame.payload().order(ByteOrder.BIG_ENDIAN).getChar()).isEqualTo((char) code);
    assertDropped();
  }

  public void assertDropped() throws IOException {
    int next;
    try {
      next = in.read();
    } catch (SocketException reset) {
      next = -1;
    }
    assertThat(next).isEqualTo(-1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = in.readUnsignedByte(); c != '\n'; c = in.readUnsignedByte()) {
      line.append((char) c);
    }
    return line.toString().strip();
  }
}
