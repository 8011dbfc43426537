package io.qwp.client.error;

/** A blocking call was interrupted. The thread's interrupt flag is set again. */
public class QwpInterruptedException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** Restores the calling thread's interrupt flag; {@code activity} reads "waiting for ...". */
  public QwpInterruptedException(String activity, InterruptedException cause) {
    super("interrupted while " + activity, cause);
    Thread.currentThread().interrupt();
  }
}
