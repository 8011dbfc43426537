package io.qwp.client.ingress;

import io.qwp.client.error.QwpException;
import io.qwp.client.internal.concurrent.Daemons;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a sender's {@link DeliveryLoop} in the background. */
final class DeliveryThread {
  /**
   * How long a closing sender waits for its last frames to be sent and its connection to close
   * cleanly.
   */
  private static final long FINISH_MILLIS = 1000;

  /** A stopped loop normally ends at once. This limit is for a slow disk or a user's callback. */
  private static final long STOP_MILLIS = 10_000;

  private final DeliveryLoop loop;
  private final Thread thread;

  DeliveryThread(
      DeliveryLoop loop, @Nullable IngressConnection initial, Consumer<QwpException> onFailure) {
    this.loop = loop;
    thread = Daemons.newThread("qwp-sender", () -> loop.run(initial));
    thread.setUncaughtExceptionHandler(
        (ended, cause) ->
            onFailure.accept(
                cause instanceof QwpException known
                    ? known
                    : new QwpException("the delivery thread failed: " + cause, cause)));
  }

  void start() {
    thread.start();
  }

  void wake() {
    loop.wake();
  }

  /** See {@link DeliveryLoop#deliverOnThisThread}. */
  void deliverOnThisThread(long waitMillis) {
    loop.deliverOnThisThread(waitMillis);
  }

  /** Ends the thread and its connection. An interrupt does not cut this short. */
  void stop(boolean finishFirst) {
    if (finishFirst) {
      loop.finish();
      Daemons.join(thread, FINISH_MILLIS);
    }
    loop.stop();
    Daemons.join(thread, STOP_MILLIS);
  }
}
