package io.qwp.beam.internal.types;

import io.qwp.client.codec.ByteReader;
import io.qwp.client.codec.ByteWriter;

/**
 * Frames the byte arrays in which rows travel between steps. A runner may keep them in its state.
 */
public final class Packets {
  private static final int VERSION = 1;

  private Packets() {}

  public static ByteWriter start() {
    return restart(new ByteWriter());
  }

  /** Starts a packet in the memory of an earlier one. */
  public static ByteWriter restart(ByteWriter out) {
    out.clear();
    out.writeByte(VERSION);
    return out;
  }

  public static ByteReader open(byte[] packet) {
    ByteReader in = new ByteReader(packet, 0, packet.length);
    int version = in.readU8();
    if (version != VERSION) {
      throw new IllegalStateException(
          "The runner holds rows in format version %d, but this release reads only version %d. Drain the pipeline before upgrading."
              .formatted(version, VERSION));
    }
    return in;
  }
}
