package io.qwp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The server's end of one {@link ScriptedServer} connection. The socket is read only inside the
 * receive methods, so not calling them creates back pressure. One thread may receive while others
 * send. Once the connection has ended, calls throw {@link UncheckedIOException}.
 */
public final class Peer {
  public static final int BINARY = 0x2;
  public static final int CLOSE = 0x8;
  public static final int PING = 0x9;
  public static final int PONG = 0xA;

  private static final int NO_CLOSE_FRAME = 1006;

  /** A frame from the client, unmasked. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
  public record Frame(int opcode, byte[] payload) {}

  private final Socket socket;
  private final ScriptedRequest request;
  private final DataInputStream in;
  private volatile boolean answerPings = true;
  private volatile boolean closeSent;
  private volatile int closeCode = NO_CLOSE_FRAME;

  Peer(Socket socket, ScriptedRequest request) throws IOException {
    this.socket = socket;
    this.request = request;
    this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  /** The bytes of a server frame. */
  public static byte[] frame(int opcode, boolean fin, byte[] payload) {
    int lengthBytes = payload.length < 126 ? 0 : payload.length <= 0xFFFF ? 2 : 8;
    ByteBuffer frame = ByteBuffer.allocate(2 + lengthBytes + payload.length);
    frame.put((byte) ((fin ? 0x80 : 0) | opcode));
    switch (lengthBytes) {
      case 0 -> frame.put((byte) payload.length);
      case 2 -> frame.put((byte) 126).putShort((short) payload.length);
      default -> frame.put((byte) 127).putLong(payload.length);
    }
    return frame.put(payload).array();
  }

  public ScriptedRequest request() {
    return request;
  }

  public Peer answerPings(boolean answer) {
    answerPings = answer;
    return this;
  }

  /**
   * Returns the next binary message. Pings are answered on the way. A close frame is answered, and
   * then throws.
   */
  public byte[] receive() {
    while (true) {
      Frame frame = receiveFrame();
      if (frame.opcode() == BINARY) {
        return frame.payload();
      }
      if (frame.opcode() == PING && answerPings) {
        sendRaw(frame(PONG, true, frame.payload()));
      } else if (frame.opcode() == CLOSE) {
        closeCode = ByteBuffer.wrap(frame.payload()).getShort();
        close(closeCode);
        cut();
        throw new UncheckedIOException(new EOFException("the client closed with " + closeCode));
      }
    }
  }

  /** The next frame of any kind, unanswered. It must be whole and masked, as QuestDB demands. */
  public Frame receiveFrame() {
    try {
      int first = in.readUnsignedByte();
      int second = in.readUnsignedByte();
      if ((first & 0xF0) != 0x80 || (second & 0x80) == 0) {
        throw new AssertionError("the client sent a fragment or an unmasked frame");
      }
      int length =
          switch (second & 0x7F) {
            case 126 -> in.readUnsignedShort();
            case 127 -> Math.toIntExact(in.readLong());
            default -> second & 0x7F;
          };
      byte[] mask = new byte[4];
      in.readFully(mask);
      byte[] payload = new byte[length];
      in.readFully(payload);
      for (int i = 0; i < length; i++) {
        payload[i] ^= mask[i & 3];
      }
      return new Frame(first & 0x0F, payload);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Discards messages until the connection ends; returns the client's close code, or 1006. */
  public int awaitClosed() {
    try {
      while (true) {
        receive();
      }
    } catch (UncheckedIOException ended) {
      if (ended.getCause() instanceof SocketTimeoutException) {
        throw new AssertionError("the client kept the connection open", ended);
      }
      return closeCode;
    }
  }

  public void send(byte[] message) {
    sendRaw(frame(BINARY, true, message));
  }

  public synchronized void sendRaw(byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a close frame, once, and leaves the socket open. */
  public void close(int code) {
    if (!closeSent) {
      closeSent = true;
      sendRaw(frame(CLOSE, true, ByteBuffer.allocate(2).putShort((short) code).array()));
    }
  }

  /** Closes the socket with no close frame. */
  public void cut() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Resets the socket. */
  public void reset() {
    try {
      socket.setSoLinger(true, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    cut();
  }

  void upgrade(Map<String, String> headers, byte @Nullable [] greeting)
      throws NoSuchAlgorithmException {
    String key = request.header("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    byte[] digest = MessageDigest.getInstance("SHA-1").digest(key.getBytes(UTF_8));
    StringBuilder head = new StringBuilder("HTTP/1.1 101 Switching Protocols\r\n");
    head.append("Upgrade: websocket\r\nConnection: Upgrade\r\n");
    head.append("Sec-WebSocket-Accept: " + Base64.getEncoder().encodeToString(digest) + "\r\n");
    headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
    ByteArrayOutputStream response = new ByteArrayOutputStream();
    response.writeBytes((head + "\r\n").getBytes(UTF_8));
    if (greeting != null) {
      response.writeBytes(frame(BINARY, true, greeting));
    }
    sendRaw(response.toByteArray());
  }
}
