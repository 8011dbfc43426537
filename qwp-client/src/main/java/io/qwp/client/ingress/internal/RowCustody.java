package io.qwp.client.ingress.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.types.UndeliveredRow;
import java.util.List;

/** Collects the rows that a session could not store, so that its caller gets them back. */
public interface RowCustody {
  /** The current caller's undelivered rows. The list grows if more rows fail. */
  List<UndeliveredRow> undeliveredRows();

  /**
   * Adds rows that were never published to the undelivered rows. The frame must carry its own
   * symbols.
   */
  void keepUnpublished(Frame frame, String reason);

  /** Adds the published rows of the open transaction to the undelivered rows. */
  void keepOpenTransaction(String reason);
}
