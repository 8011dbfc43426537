package io.qwp.client.ingress.internal;

/** Frames that an earlier run left behind, and that are sent on a connection of their own. */
public interface Backlog {
  /**
   * Sends the frames on the calling thread, and returns when all are acknowledged or {@link #stop}
   * is called.
   */
  void drain();

  /** Makes {@link #drain} return soon. Any thread may call it. */
  void stop();
}
