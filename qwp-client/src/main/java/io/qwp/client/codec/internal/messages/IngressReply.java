package io.qwp.client.codec.internal.messages;

import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.bytes.ByteReader;
import java.util.HashMap;
import java.util.Map;

/**
 * A reply from the server on an ingress connection. A sequence number counts the connection's
 * binary frames from 0.
 */
public sealed interface IngressReply {
  /**
   * Acknowledges every frame up to and including {@code sequence}.
   *
   * @param transactions the latest transaction of each table that advanced since the last OK
   */
  record Ok(long sequence, Map<String, Long> transactions) implements IngressReply {}

  /**
   * Tells, for each table that advanced, up to which transaction it is durable.
   *
   * @param replicated whether that means in the object store, rather than on the server's disk
   */
  record Durable(boolean replicated, Map<String, Long> transactions) implements IngressReply {}

  /** Refuses a frame. The server drops all uncommitted rows, and ignores every later frame. */
  record Rejected(int status, long sequence, String message) implements IngressReply {}

  /** A reply that acknowledges nothing, such as a server greeting that arrives late. */
  record Notice(int status) implements IngressReply {}

  /** Decodes a reply, or throws {@link ProtocolException}. */
  static IngressReply decode(byte[] array, int offset, int length) {
    ByteReader in = new ByteReader(array, offset, length);
    int status = in.readU8();
    return switch (status) {
      case 0x00 -> new Ok(in.readLong(), readTransactions(in));
      case 0x02, 0x0E -> new Durable(status == 0x02, readTransactions(in));
      case 0x01 -> new Notice(status);
      default -> new Rejected(status, in.readLong(), in.readString16());
    };
  }

  private static Map<String, Long> readTransactions(ByteReader in) {
    Map<String, Long> transactions = new HashMap<>();
    for (int left = in.readU16(); left > 0; left--) {
      transactions.merge(in.readString16(), in.readLong(), Math::max);
    }
    return transactions;
  }
}
