package io.qwp.client.error;

/**
 * A strict transaction would exceed the server's row cap or the client's buffer. The refused row is
 * not part of the transaction, which can still be committed or rolled back.
 */
public class TransactionTooLargeException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception with a message that gives the server's cap. */
  public TransactionTooLargeException(String message) {
    super(message);
  }
}
