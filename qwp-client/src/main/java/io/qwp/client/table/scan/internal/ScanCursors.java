package io.qwp.client.table.scan.internal;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.cursor.RangeCursor;
import io.qwp.client.table.scan.internal.cursor.ScanCursor;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.follow.Tail;
import io.qwp.client.table.scan.internal.follow.TailUpgrade;
import io.qwp.client.table.scan.internal.position.Limits;
import io.qwp.client.table.scan.internal.position.Position;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.position.TailPosition;
import io.qwp.client.table.scan.internal.position.TailPositionV1;
import io.qwp.client.table.scan.internal.query.Scan;

/** Opens the right kind of cursor for a position. */
public final class ScanCursors {
  private ScanCursors() {}

  /**
   * Opens a cursor that continues from the position. The settings apply only to a continuous read.
   */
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
