package io.qwp.client.ingress;

/**
 * A shutdown hook that delays the JVM's exit until an unclosed sender has delivered its rows, since
 * the sender's own threads are daemons. The sender removes the hook when it ends, because the JVM
 * would otherwise keep its class loader alive.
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
      // The JVM is already shutting down. The hook that started this sender must close it.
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
