package io.qwp.beam.internal.write;

import io.qwp.client.table.staging.internal.StagedRows;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.InstantCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;

/**
 * What one attempt of a bundle did with its rows in one window. The runner keeps the output of only
 * one attempt of each bundle, so the receipts that reach {@link MoveFn} cover each row once.
 *
 * @param rows how many rows the move will store
 * @param staged a serialized {@link StagedRows}
 * @param packet rows that are not staged yet, because their bundle was small; otherwise empty
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Receipt(
    long rows,
    byte[] staged,
    byte[] packet,
    org.joda.time.Instant timestamp,
    BoundedWindow window) {

  /**
   * Receipts are shuffled as plain byte arrays. The direct runner clones every value of a group
   * whenever one more arrives, and only a byte array is cloned without a copy.
   */
  byte[] toBytes(Coder<BoundedWindow> windows) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    VarLongCoder.of().encode(rows, out);
    ByteArrayCoder.of().encode(staged, out);
    ByteArrayCoder.of().encode(packet, out);
    InstantCoder.of().encode(timestamp, out);
    windows.encode(window, out);
    return out.toByteArray();
  }

  static Receipt fromBytes(byte[] bytes, Coder<BoundedWindow> windows) throws IOException {
    InputStream in = new ByteArrayInputStream(bytes);
    return new Receipt(
        VarLongCoder.of().decode(in),
        ByteArrayCoder.of().decode(in),
        ByteArrayCoder.of().decode(in),
        InstantCoder.of().decode(in),
        windows.decode(in));
  }
}
