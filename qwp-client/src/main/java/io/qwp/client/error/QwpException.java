package io.qwp.client.error;

import io.qwp.client.types.UndeliveredRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The base class of the client's exceptions. A message names the cause, and never contains a
 * credential.
 */
public class QwpException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private transient volatile @Nullable List<UndeliveredRow> undelivered;

  /** Creates an exception that is not retryable, and has no cause. */
  public QwpException(String message) {
    super(message);
  }

  /** Creates an exception that is not retryable, and has this cause. */
  public QwpException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Returns whether the same call may succeed later, or on another endpoint. */
  public boolean isRetryable() {
    return false;
  }

  /**
   * Returns the rows that a sender had accepted and gave up on because of this failure, oldest
   * first. Rows that it had not yet flushed are added when it is closed. Rows that are safe in a
   * journal are not included. A row whose acknowledgement was lost is included, although the server
   * may have stored it.
   */
  public List<UndeliveredRow> undeliveredRows() {
    List<UndeliveredRow> rows = undelivered;
    return rows == null ? List.of() : rows;
  }

  /**
   * Attaches the list that {@link #undeliveredRows()} returns. Only the client itself calls this,
   * and it may add to the list later.
   */
  public void handBack(List<UndeliveredRow> rows) {
    undelivered = rows;
  }

  /** Returns the message without the count of undelivered rows. */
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
