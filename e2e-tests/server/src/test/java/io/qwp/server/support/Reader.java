package io.qwp.server.support;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;

/** An egress connection. */
public final class Reader extends RawSocket {
  /**
   * A join that runs for hours without producing a row, and in which the engine checks for
   * cancellation.
   */
  public static final String NEVER_YIELDS =
      "SELECT sum(a.x + b.x) FROM long_sequence(10000000) a CROSS JOIN long_sequence(10000000) b";

  public final ByteBuffer serverInfo;

  private final ResultDecoder decoder = new ResultDecoder();
  private long requestId;

  public Reader(Socket socket, String target, String... headers) throws IOException {
    super(socket, upgrade(target, headers));
    serverInfo = readMessage();
  }

  /** Sends a request whose bytes after the credit are given, and returns its empty result. */
  public Result start(String sql, long credit, Bytes tail) throws IOException {
    Bytes request = new Bytes().u8(0x10).fixed(8, ++requestId).string(sql).varint(credit);
    send(request.raw(tail.toArray()).toArray());
    return new Result();
  }

  public Result start(String sql, long credit) throws IOException {
    return start(sql, credit, new Bytes().u8(0));
  }

  public Result query(String sql) throws IOException {
    return finish(start(sql, 0));
  }

  /** Reads one message into a result, and returns its size. */
  public int next(Result result) throws IOException {
    ByteBuffer message = readMessage();
    decoder.read(message, result);
    return message.limit();
  }

  public Result finish(Result result) throws IOException {
    while (result.end == null) {
      next(result);
    }
    return result;
  }

  public void credit(long bytes) throws IOException {
    send(new Bytes().u8(0x15).fixed(8, requestId).varint(bytes).toArray());
  }

  public void cancel() throws IOException {
    send(new Bytes().u8(0x14).fixed(8, requestId).toArray());
  }
}
