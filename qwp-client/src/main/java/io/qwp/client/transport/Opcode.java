package io.qwp.client.transport;

/** The frame types of RFC 6455 that QWP uses. */
final class Opcode {
  static final int CONTINUATION = 0x0;
  static final int BINARY = 0x2;
  static final int CLOSE = 0x8;
  static final int PING = 0x9;
  static final int PONG = 0xA;

  private Opcode() {}
}
