package io.qwp.client.ingress.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.types.UndeliveredRow;
import java.util.List;

/** Collects the rows that a session could not store, so that its caller gets them back. */
public interface RowCustody {
  /** The present caller's rows that were given up on. The list grows if more are. */
  List<UndeliveredRow> undeliveredRows();

  /** Hands back a frame of rows that were never published. It carries its own symbols. */
  void keepUnpublished(Frame frame, String reason);

  /** Hands back the last frames in memory, which are those of an open transaction. */
  void keepOpenTransaction(String reason);
}
