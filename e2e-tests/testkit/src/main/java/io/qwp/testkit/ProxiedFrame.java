package io.qwp.testkit;

/** A WebSocket frame that a client sent through a {@link FaultProxy}, unmasked. */
public final class ProxiedFrame {
  static final int BINARY = 0x2;
  private static final int PING = 0x9;
  private static final int HEADER_BYTES = 12;
  private static final int DEFER_COMMIT = 0x01;
  private static final int POLL = 0x02;
  private static final int ROLLBACK = 0x21;

  private final int connection;
  private final int opcode;
  private final byte[] payload;

  ProxiedFrame(int connection, int opcode, byte[] payload) {
    this.connection = connection;
    this.opcode = opcode;
    this.payload = payload;
  }

  /** Returns the number of its connection, counting from 0 in the order of acceptance. */
  public int connection() {
    return connection;
  }

  public int opcode() {
    return opcode;
  }

  public byte[] payload() {
    return payload.clone();
  }

  /** Returns whether this is an ingress message that commits, with or without rows of its own. */
  public boolean isCommit() {
    return isIngress() && (flags() & (DEFER_COMMIT | POLL)) == 0;
  }

  /** Returns whether this is an ingress message that leaves the transaction open. */
  public boolean isDeferred() {
    return isIngress() && (flags() & DEFER_COMMIT) != 0 && !isRollback();
  }

  public boolean isRollback() {
    return isIngress() && flags() == ROLLBACK && payload.length == HEADER_BYTES;
  }

  public boolean isPing() {
    return opcode == PING;
  }

  @Override
  public String toString() {
    String flags = isIngress() ? ", flags 0x%02x".formatted(flags()) : "";
    return "[connection %d, opcode %d, %d bytes%s]"
        .formatted(connection, opcode, payload.length, flags);
  }

  private boolean isIngress() {
    return opcode == BINARY && payload.length >= HEADER_BYTES && payload[0] == 'Q';
  }

  private int flags() {
    return payload[5] & 0xFF;
  }
}
