package io.qwp.client.table.scan;

import io.qwp.client.QwpQueryClient;

/** Chooses the kind of cursor that a position needs. */
public final class ScanCursors {
  private ScanCursors() {}

  /** The cursor that goes on from a position. The settings apply only to a continuous read. */
  public static ScanCursor open(
      QwpQueryClient client,
      Scan scan,
      TailSettings settings,
      Position from,
      ScanListener listener) {
    if (from instanceof RangePosition range) {
      return new RangeCursor(client, scan, range, listener);
    }
    if (from instanceof TailPositionV1 old) {
      return new TailUpgrade(client, scan, settings, old, listener);
    }
    return Tail.open(client, scan, settings, Limits.of(settings), (TailPosition) from, listener);
  }
}
