package io.qwp.server.wire;

/** The status byte of an ingress reply or a QUERY_ERROR. */
public enum Status {
  OK(0x00),
  SERVER_INFO(0x01),
  DURABLE_ACK(0x02),
  SCHEMA_MISMATCH(0x03),
  PARSE_ERROR(0x05),
  INTERNAL_ERROR(0x06),
  SECURITY_ERROR(0x08),
  WRITE_ERROR(0x09),
  CANCELLED(0x0A),
  LIMIT_EXCEEDED(0x0B),
  DICTIONARY_GAP(0x0D),
  LOCAL_DURABLE_ACK(0x0E);

  private final int code;

  Status(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }

  /** Returns the exception that answers a request with this status. */
  public Rejection because(String reason) {
    return new Rejection(this, reason);
  }
}
