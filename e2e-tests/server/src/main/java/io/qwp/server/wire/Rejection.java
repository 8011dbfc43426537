package io.qwp.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;

/** A refusal that goes back to the client as a status and a text. */
public final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_TEXT_BYTES = 1024;

  private final Status status;

  Rejection(Status status, String reason) {
    super(reason, null, false, false);
    this.status = status;
  }

  public Status status() {
    return status;
  }

  /**
   * Writes the message with a u16 length prefix. A long message is cut at a byte count, even within
   * a character.
   */
  public void writeText(ByteBuf out) {
    byte[] text = String.valueOf(getMessage()).getBytes(UTF_8);
    int length = Math.min(text.length, MAX_TEXT_BYTES);
    out.writeShortLE(length).writeBytes(text, 0, length);
  }
}
