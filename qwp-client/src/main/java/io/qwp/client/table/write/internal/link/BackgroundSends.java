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
 * Sends a copy of one frame at a time on another thread, so that the writer can fill the next. All
 * of a writer's transactions share it, and so its one buffer.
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
   * Starts to send, once the frame before has gone or failed. Pass the result to {@link #await}.
   */
  Future<?> start(Frame frame, Consumer<Frame> send) {
    try {
      await(latest);
    } catch (QwpException e) {
      // That failure is for the earlier frame's transaction to meet.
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
