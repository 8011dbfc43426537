package io.qwp.client.table.scan.internal.cursor;

import io.qwp.client.table.scan.internal.position.Position;
import java.time.Duration;
import java.util.List;

/**
 * Reads from a {@link Position}, and rides out timeouts and lost connections. One thread uses a
 * cursor, and its client runs no other query until the cursor is closed.
 */
public interface ScanCursor extends AutoCloseable {

  /** Waits for the server's next answer, and returns the steps that it completed, if any. */
  List<ScanStep> poll();

  /** The position after the last step returned. */
  Position position();

  boolean isFinished();

  /** How long to leave the server alone before the next poll. */
  default Duration delay() {
    return Duration.ZERO;
  }

  /** Ends the running query, but not the client. Steps that were returned stay valid. */
  @Override
  void close();
}
