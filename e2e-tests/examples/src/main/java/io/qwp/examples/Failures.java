package io.qwp.examples;

import java.util.StringJoiner;

/** Formats a failure for the terminal. */
public final class Failures {
  private Failures() {}

  /** Lists each cause, outermost first, without stack traces. */
  public static String causeChain(Throwable failure) {
    StringJoiner chain = new StringJoiner("\nCaused by: ");
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      chain.add(cause.toString());
    }
    return chain.toString();
  }
}
