package io.qwp.client.error;

/** Why the server refused a frame or a query. */
public enum ServerStatus {
  SCHEMA_MISMATCH(0x03),
  PARSE_ERROR(0x05),
  INTERNAL_ERROR(0x06),
  SECURITY_ERROR(0x08),
  WRITE_ERROR(0x09),
  CANCELLED(0x0A),
  LIMIT_EXCEEDED(0x0B),
  NOT_WRITABLE(0x0C),
  DICTIONARY_GAP(0x0D),
  /** A status that this client does not know. The server's message says what it means. */
  UNKNOWN(-1);

  private final int code;

  ServerStatus(int code) {
    this.code = code;
  }

  /** Returns the status for a code on the wire, or {@link #UNKNOWN} if this client knows none. */
  public static ServerStatus fromCode(int code) {
    for (ServerStatus status : values()) {
      if (status.code == code) {
        return status;
      }
    }
    return UNKNOWN;
  }

  /** Returns the status byte on the wire, or -1 for {@link #UNKNOWN}. */
  public int code() {
    return code;
  }
}
