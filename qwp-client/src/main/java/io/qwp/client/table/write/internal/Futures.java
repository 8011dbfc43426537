package io.qwp.client.table.write.internal;

import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Waits for work that {@link Server#inBackground} runs. */
final class Futures {
  private Futures() {}

  /**
   * Returns the result, or throws what the work threw.
   *
   * @param activity names the wait if it is interrupted
   * @param failure the message for a cause that is not a {@link QwpException}
   */
  static <T> T await(Future<T> work, String activity, String failure) {
    try {
      return work.get();
    } catch (InterruptedException e) {
      throw new QwpInterruptedException(activity, e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof QwpException cause
          ? cause
          : new QwpException(failure, e.getCause());
    }
  }
}
