package io.qwp.client.error;

/**
 * A strict transaction would pass the server's row cap or outgrow the client's buffer. The refused
 * row is not part of the transaction, which can still be committed or rolled back.
 */
public class TransactionTooLargeException extends QwpException {
  private static final long serialVersionUID = 1L;

  public TransactionTooLargeException(String message) {
    super(message);
  }
}
