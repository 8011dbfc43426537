package io.qwp.client.error;

/** A blocking call was interrupted. The thread's interrupt flag is set again. */
public class QwpInterruptedException extends QwpException {
  private static final long serialVersionUID = 1L;

  /**
   * Creates the exception, and restores the calling thread's interrupt flag. {@code activity} is a
   * phrase such as "waiting for a connection".
   */
  public QwpInterruptedException(String activity, InterruptedException cause) {
    super("interrupted while " + activity, cause);
    Thread.currentThread().interrupt();
  }
}
