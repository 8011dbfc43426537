package io.qwp.client.table.scan.internal.cursor;

import io.qwp.client.table.scan.internal.position.Position;
import java.time.Duration;
import java.util.List;

/**
 * Reads rows from a {@link Position}, and resumes by itself after timeouts and lost connections. A
 * cursor is used by one thread, and its client must run no other query until the cursor is closed.
 */
public interface ScanCursor extends AutoCloseable {

  /**
   * Waits for the server's next response, and returns the steps that it completes, which may be
   * none.
   */
  List<ScanStep> poll();

  /** Returns the position after the last step that was returned. */
  Position position();

  boolean isFinished();

  /** Returns how long the caller should wait before the next poll. */
  default Duration delay() {
    return Duration.ZERO;
  }

  /**
   * Cancels the running query but leaves the client open. Steps that were already returned stay
   * valid.
   */
  @Override
  void close();
}
