package io.qwp.client.table.write.internal.link;

import io.qwp.client.codec.Frame;
import io.qwp.client.error.QwpException;
import io.qwp.client.internal.bytes.ByteWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Sends frames on another thread, one at a time, while the writer fills the next. All transactions
 * of a writer share one instance, and with it one buffer.
 */
final class BackgroundSends {
  private final Function<Runnable, Future<?>> background;
  private final Duration timeout;
  private final ByteWriter copy = new ByteWriter();
  private Future<?> latest = CompletableFuture.completedFuture(this);

  BackgroundSends(Function<Runnable, Future<?>> background, Duration timeout) {
    this.timeout = timeout;
    this.background = background;
  }

  /**
   * Waits for the previous frame, then starts sending a copy of this one. Pass the result to {@link
   * #await}.
   */
  Future<?> start(Frame frame, Consumer<Frame> send) {
    try {
      await(latest);
    } catch (QwpException e) {
      // A failure of the previous frame is reported to its own transaction, and not here.
      if (!latest.isDone()) {
        throw e;
      }
    }
    copy.clear();
    copy.writeBytes(frame.array(), frame.offset(), frame.length());
    Frame copied = Frame.of(copy.array(), 0, copy.size());
    latest = background.apply(() -> send.accept(copied));
    return latest;
  }

  /** Waits for a send, and throws what that threw. */
  void await(Future<?> send) {
    Futures.await(send, timeout, "send rows");
  }
}
