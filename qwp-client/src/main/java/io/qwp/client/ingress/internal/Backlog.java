package io.qwp.client.ingress.internal;

/** Frames that an earlier run left behind, and that are sent on a connection of their own. */
public interface Backlog {
  /** Sends the frames on the calling thread, and returns once all are acknowledged or on a stop. */
  void drain();

  /** Makes {@link #drain} return soon. Any thread may call it. */
  void stop();
}
