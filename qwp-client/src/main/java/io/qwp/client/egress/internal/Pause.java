package io.qwp.client.egress.internal;

import io.qwp.client.error.QwpInterruptedException;

/** Sleeps, with the client's own exception for an interrupt. */
final class Pause {
  private Pause() {}

  static void sleep(long millis, String activity) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new QwpInterruptedException(activity, e);
    }
  }
}
