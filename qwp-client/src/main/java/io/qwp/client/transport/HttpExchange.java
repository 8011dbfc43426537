package io.qwp.client.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.concurrent.Deadline;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One HTTP/1.1 request and its reply: an upgrade, a login or a proxy's CONNECT. No part of the
 * request may hold control characters.
 */
final class HttpExchange {
  static final int SWITCHING_PROTOCOLS = 101;

  private static final String PROTOCOL = "HTTP/";
  private static final Pattern STATUS_LINE = Pattern.compile("\\d\\.\\d +(\\d{3})(?: .*)?");
  private static final Pattern CHUNK_SIZE = Pattern.compile("\\p{XDigit}{1,15}");
  private static final int MAX_LINE_BYTES_IN_ALL = 64 << 10;
  private static final int MAX_BODY_BYTES = 2048;

  private final Link link;
  private final Deadline deadline;
  private int lineBytes;

  HttpExchange(Link link, Deadline deadline) {
    this.link = link;
    this.deadline = deadline;
  }

  /** Sends a GET. After a 101, the link is at the first byte of the new protocol. */
  HttpReply get(String target, Map<String, String> headers)
      throws IOException, InterruptedException {
    HttpReply head = send("GET " + target, headers);
    return head.status() == SWITCHING_PROTOCOLS
        ? head
        : new HttpReply(head.status(), head.headers(), readBody(head));
  }

  /** Sends a request with no body, and reads the reply up to the end of its headers. */
  HttpReply send(String methodAndTarget, Map<String, String> headers)
      throws IOException, InterruptedException {
    StringBuilder request = new StringBuilder(methodAndTarget + " HTTP/1.1\r\n");
    request.append("Host: ").append(link.endpoint().authority()).append("\r\n");
    headers.forEach((name, value) -> request.append(name + ": " + value + "\r\n"));
    link.writeFully(ByteBuffer.wrap(request.append("\r\n").toString().getBytes(UTF_8)), deadline);

    // Checked byte by byte, since another protocol's answer may never end its line.
    for (int i = 0; i < PROTOCOL.length(); i++) {
      expect(link.readByte(deadline) == PROTOCOL.charAt(i));
    }
    Matcher status = STATUS_LINE.matcher(readLine());
    expect(status.matches());
    Map<String, List<String>> received = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      String[] parts = line.split(":", 2);
      expect(parts.length == 2);
      received.computeIfAbsent(parts[0].strip(), name -> new ArrayList<>()).add(parts[1].strip());
    }
    return new HttpReply(Integer.parseInt(status.group(1)), received, "");
  }

  /** Reads the start of the body, which is only ever quoted in an error. */
  private String readBody(HttpReply head) throws InterruptedException {
    ByteBuffer body = ByteBuffer.allocate(MAX_BODY_BYTES);
    try {
      if (head.hasHeader("Transfer-Encoding", "chunked")) {
        for (long size = readChunkSize(); size > 0 && copy(size, body); size = readChunkSize()) {
          readLine();
        }
      } else if (head.header("Content-Length").isPresent()) {
        copy(head.positiveHeader("Content-Length").orElse(0), body);
      } else {
        // Such a body ends with the connection, which the server may keep open.
        link.read(body);
      }
    } catch (IOException | ProtocolException ignored) {
      // The status says what happened, even if the body is cut short.
    }
    return new String(body.array(), 0, body.position(), UTF_8);
  }

  private long readChunkSize() throws IOException, InterruptedException {
    Matcher size = CHUNK_SIZE.matcher(readLine());
    return size.lookingAt() ? Long.parseLong(size.group(), 16) : 0;
  }

  /** Copies as many of the bytes as fit, and returns whether there is room for more. */
  private boolean copy(long count, ByteBuffer body) throws IOException, InterruptedException {
    for (long i = 0; i < count && body.hasRemaining(); i++) {
      body.put((byte) link.readByte(deadline));
    }
    return body.hasRemaining();
  }

  private String readLine() throws IOException, InterruptedException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = link.readByte(deadline); next != '\n'; next = link.readByte(deadline)) {
      expect(++lineBytes <= MAX_LINE_BYTES_IN_ALL);
      line.write(next);
    }
    return line.toString(UTF_8).stripTrailing();
  }

  private static void expect(boolean condition) {
    if (!condition) {
      throw new ProtocolException("the answer is not HTTP");
    }
  }
}
