package io.qwp.client.internal.concurrent;

/** Makes the client's threads, none of which keeps the JVM alive. */
public final class Daemons {
  private Daemons() {}

  public static Thread newThread(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }
}
