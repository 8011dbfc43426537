package io.qwp.client.ingress;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.internal.bytes.ByteWriter;
import java.util.Map;

/** The bytes of a server's replies on an ingress connection. */
public final class Replies {
  private Replies() {}

  public static byte[] ok(long sequence) {
    return ok(sequence, Map.of());
  }

  public static byte[] ok(long sequence, Map<String, Long> transactions) {
    ByteWriter out = new ByteWriter();
    out.writeByte(0x00);
    out.writeLong(sequence);
    return withTransactions(out, transactions);
  }

  public static byte[] durable(Map<String, Long> transactions) {
    ByteWriter out = new ByteWriter();
    out.writeByte(0x02);
    return withTransactions(out, transactions);
  }

  public static byte[] rejected(int status, long sequence, String message) {
    ByteWriter out = new ByteWriter();
    out.writeByte(status);
    out.writeLong(sequence);
    writeText(out, message);
    return out.toByteArray();
  }

  private static byte[] withTransactions(ByteWriter out, Map<String, Long> transactions) {
    out.writeShort(transactions.size());
    transactions.forEach(
        (table, transaction) -> {
          writeText(out, table);
          out.writeLong(transaction);
        });
    return out.toByteArray();
  }

  private static void writeText(ByteWriter out, String text) {
    out.writeShort(text.getBytes(UTF_8).length);
    out.writeUtf8(text);
  }
}
