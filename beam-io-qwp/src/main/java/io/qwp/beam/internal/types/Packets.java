package io.qwp.beam.internal.types;

import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;

/**
 * Writes and checks the version header of a packet, which is a byte array of rows that travels
 * between steps. Runners may store packets in checkpoints, so older versions must stay readable.
 */
public final class Packets {
  /** Version 2 adds event times and nested rows. It encodes everything else as version 1 did. */
  private static final int VERSION = 2;

  private Packets() {}

  public static ByteWriter start() {
    return restart(new ByteWriter());
  }

  /** Starts a packet that reuses the buffer of an earlier one. */
  public static ByteWriter restart(ByteWriter out) {
    out.clear();
    out.writeByte(VERSION);
    return out;
  }

  public static ByteReader open(byte[] packet) {
    return open(packet, packet.length);
  }

  /** Opens a packet that fills only the start of the array. */
  public static ByteReader open(byte[] packet, int length) {
    ByteReader in = new ByteReader(packet, 0, length);
    int version = in.readU8();
    if (version < 1 || version > VERSION) {
      throw new IllegalStateException(
          "The runner holds rows in format version %d, but this release reads only versions 1 to %d. Drain the pipeline with the release that wrote them."
              .formatted(version, VERSION));
    }
    return in;
  }
}
