package io.qwp.client.error;

import io.qwp.client.types.UndeliveredRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The root of the client's failures. A message names the cause, and never a credential. */
public class QwpException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private transient volatile @Nullable List<UndeliveredRow> undelivered;

  public QwpException(String message) {
    super(message);
  }

  public QwpException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Whether the same call may succeed later or on another endpoint. */
  public boolean isRetryable() {
    return false;
  }

  /**
   * The rows that a sender had taken and gave up on because of this failure, oldest first. Those
   * that it had not flushed are added when it is closed. Rows that a journal keeps are not among
   * them, and rows whose acknowledgement was lost may have been stored after all.
   */
  public List<UndeliveredRow> undeliveredRows() {
    List<UndeliveredRow> rows = undelivered;
    return rows == null ? List.of() : rows;
  }

  /** For the client's own use: makes this failure hand back a list that may still grow. */
  public void handBack(List<UndeliveredRow> rows) {
    undelivered = rows;
  }

  /** The message without the count of undelivered rows. */
  public String causeText() {
    return String.valueOf(super.getMessage());
  }

  @Override
  public String getMessage() {
    int rows = undeliveredRows().size();
    return rows == 0
        ? causeText()
        : "%s; %s not delivered, which undeliveredRows() returns"
            .formatted(causeText(), rows == 1 ? "1 row was" : rows + " rows were");
  }
}
