package io.qwp.client.table.write.internal.link;

import io.qwp.client.error.AckTimeoutException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waits for work that {@link Server#inBackground} runs. No wait is unbounded. */
final class Futures {
  private Futures() {}

  /**
   * Returns the result, or throws what the work threw.
   *
   * @param work describes the work for the timeout's message, starting with a verb
   */
  static <T> T await(Future<T> future, Duration timeout, String work) {
    try {
      return future.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("waiting to " + work, e);
    } catch (TimeoutException e) {
      throw new AckTimeoutException(
          "could not %s within %d ms".formatted(work, timeout.toMillis()), e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new QwpException("could not " + work, e.getCause());
    }
  }
}
