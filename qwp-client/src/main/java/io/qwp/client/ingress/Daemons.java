package io.qwp.client.ingress;

/** Makes the threads of a sender, none of which keeps the JVM alive. */
final class Daemons {
  private Daemons() {}

  static Thread newThread(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }
}
