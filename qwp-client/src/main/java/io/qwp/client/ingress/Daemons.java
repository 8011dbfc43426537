package io.qwp.client.ingress;

/** Makes the threads of senders and pools, none of which keeps the JVM alive. */
public final class Daemons {
  private Daemons() {}

  public static Thread newThread(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }
}
