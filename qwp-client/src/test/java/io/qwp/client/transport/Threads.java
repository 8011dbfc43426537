package io.qwp.client.transport;

import java.util.stream.Stream;

/** Tells what another thread is doing. */
public final class Threads {
  private Threads() {}

  /** Whether it waits for a server, which a receiver may do on the socket itself. */
  public static boolean isWaiting(Thread thread) {
    return thread.getState() == Thread.State.TIMED_WAITING || isSelecting(thread);
  }

  public static boolean isSelecting(Thread thread) {
    return Stream.of(thread.getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals("select"));
  }
}
