package io.qwp.examples;

import java.util.StringJoiner;

/** Words a failure for a terminal. */
public final class Failures {
  private Failures() {}

  /** One entry for each cause, outermost first, without stack traces. */
  public static String causeChain(Throwable failure) {
    StringJoiner chain = new StringJoiner("\nCaused by: ");
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      chain.add(cause.toString());
    }
    return chain.toString();
  }
}
