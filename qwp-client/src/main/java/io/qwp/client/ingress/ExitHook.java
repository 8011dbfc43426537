package io.qwp.client.ingress;

/**
 * Holds the JVM's exit for a sender that was never closed, whose own threads are daemons. The JVM
 * keeps a hook, and so its class loader, until it is removed, which the sender's end does.
 */
final class ExitHook {
  private final Thread hook;

  ExitHook(Runnable atExit) {
    hook = new Thread(atExit, "qwp-exit");
  }

  void install() {
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      // A sender that starts in another hook is that hook's to close.
    }
  }

  void remove() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      // The hook is running, and returns as soon as the sender has ended.
    }
  }
}
