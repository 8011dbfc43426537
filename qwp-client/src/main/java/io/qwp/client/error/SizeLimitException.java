package io.qwp.client.error;

/** A row, symbol, frame or batch exceeds a size limit. None of it was sent. */
public class SizeLimitException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** What was too large. */
  public enum Limit {
    /** One row is larger than a frame or a datagram. */
    ROW,
    /** With {@code auto_flush_bytes=off}, one table's batch is larger than a frame. */
    TABLE_BATCH,
    /** One symbol is larger than a frame. */
    SYMBOL,
    /** The dictionary holds as many symbols as a connection can. */
    DICTIONARY,
    /** One frame is larger than the server or the replay buffer takes. */
    FRAME,
    /** The frames of one flush are larger than the whole replay buffer. */
    BATCH
  }

  private final Limit limit;

  /** Creates the exception with a message that gives the size and the limit. */
  public SizeLimitException(Limit limit, String message) {
    super(message);
    this.limit = limit;
  }

  /** Returns what was too large. */
  public Limit limit() {
    return limit;
  }
}
