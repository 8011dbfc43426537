package io.qwp.server.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.server.wire.Status;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** An ingress connection. */
public final class Writer extends RawSocket {
  /** Any reply; durable acknowledgements have sequence -1. */
  public record Reply(int status, long sequence, Map<String, Long> tables, String text) {}

  public Writer(Socket socket, String target, String... headers) throws IOException {
    super(socket, upgrade(target, headers));
  }

  public Reply reply() throws IOException {
    ByteBuffer in = readMessage();
    int status = in.get();
    boolean durable = status == 0x02 || status == 0x0E;
    long sequence = durable ? -1 : in.getLong();
    Map<String, Long> tables = new HashMap<>();
    if (status != 0 && !durable) {
      return new Reply(status, sequence, tables, string16(in));
    }
    for (int i = in.getChar(); i > 0; i--) {
      tables.put(string16(in), in.getLong());
    }
    return new Reply(status, sequence, tables, "");
  }

  /** Expects an OK for exactly this frame, and returns its table entries. */
  public Map<String, Long> assertOk(long sequence) throws IOException {
    Reply reply = reply();
    assertThat(reply.status()).as(reply.text()).isZero();
    assertThat(reply.sequence()).isEqualTo(sequence);
    return reply.tables();
  }

  /** Expects an error for this frame, and returns its text. */
  public String assertRejected(long sequence, Status status) throws IOException {
    Reply reply = reply();
    assertThat(reply.status()).as(reply.text()).isEqualTo(status.code());
    assertThat(reply.sequence()).isEqualTo(sequence);
    return reply.text();
  }

  static String string16(ByteBuffer in) {
    byte[] bytes = new byte[in.getChar()];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }
}
