package io.qwp.server.settings;

/** What a node says it is within a cluster. */
public enum Role {
  STANDALONE(0),
  PRIMARY(1),
  REPLICA(2),
  PRIMARY_CATCHUP(3);

  private final int code;

  Role(int code) {
    this.code = code;
  }

  /** Returns the role's byte in SERVER_INFO. */
  public int code() {
    return code;
  }

  /** Returns whether a node in this role takes writes. */
  public boolean isWritable() {
    return this == STANDALONE || this == PRIMARY;
  }
}
