package io.qwp.client.codec.internal.messages;

import io.qwp.client.codec.Binds;
import io.qwp.client.codec.ServerInfo;
import io.qwp.client.internal.bytes.ByteWriter;

/** Encodes what a client sends on a query connection. These messages have no header. */
public final class QueryRequests {
  private static final int QUERY_REQUEST = 0x10;
  private static final int CANCEL = 0x14;
  private static final int CREDIT = 0x15;

  private static final int FLAG_RESET_DICTIONARY = 0x01;
  private static final int FLAG_TIMEOUT = 0x02;

  private QueryRequests() {}

  /**
   * Encodes a query. Ask for a reset or a timeout only if the {@link ServerInfo} supports it.
   *
   * @param initialCredit bytes, or 0 for no limit
   * @param timeoutMillis replaces the server's own timeout; 0 leaves that in force
   */
  public static byte[] query(
      long requestId,
      String sql,
      Binds binds,
      long initialCredit,
      boolean resetDictionary,
      long timeoutMillis) {
    ByteWriter out = start(QUERY_REQUEST, requestId);
    out.writeString(sql);
    out.writeVarint(initialCredit);
    binds.writeTo(out);
    int flags =
        (resetDictionary ? FLAG_RESET_DICTIONARY : 0) | (timeoutMillis > 0 ? FLAG_TIMEOUT : 0);
    if (flags != 0) {
      out.writeVarint(flags);
    }
    if (timeoutMillis > 0) {
      out.writeVarint(timeoutMillis);
    }
    return out.toByteArray();
  }

  public static byte[] cancel(long requestId) {
    return start(CANCEL, requestId).toByteArray();
  }

  public static byte[] credit(long requestId, long bytes) {
    ByteWriter out = start(CREDIT, requestId);
    out.writeVarint(bytes);
    return out.toByteArray();
  }

  private static ByteWriter start(int kind, long requestId) {
    ByteWriter out = new ByteWriter();
    out.writeByte(kind);
    out.writeLong(requestId);
    return out;
  }
}
