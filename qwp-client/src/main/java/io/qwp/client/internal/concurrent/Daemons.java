package io.qwp.client.internal.concurrent;

/** Makes the client's threads, none of which keeps the JVM alive. */
public final class Daemons {
  private Daemons() {}

  /** Waits for a thread to end. An interrupt does not cut the wait short, and stays pending. */
  public static void join(Thread thread, long timeoutMillis) {
    Deadline deadline = Deadline.afterMillis(timeoutMillis);
    boolean interrupted = false;
    while (thread != Thread.currentThread() && thread.isAlive() && !deadline.isExpired()) {
      try {
        thread.join(Math.max(1, deadline.remainingMillis()));
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  public static Thread newThread(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }
}
