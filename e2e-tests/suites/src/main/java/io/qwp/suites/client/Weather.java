package io.qwp.suites.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.qwp.testkit.FaultProxy;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** Cuts a proxy's connections and starts short outages at seeded moments, until it is closed. */
final class Weather implements AutoCloseable {
  private final FaultProxy proxy;
  private final Random random;
  private final Thread thread = new Thread(this::run, "chaos-weather");
  private volatile boolean closed;

  Weather(FaultProxy proxy, long seed) {
    this.proxy = proxy;
    random = new Random(seed);
    proxy.recordFrames(false);
    thread.start();
  }

  private void run() {
    while (!closed) {
      pause(400);
      proxy.refuse(random.nextBoolean());
      proxy.reset();
      pause(100);
      proxy.heal();
    }
  }

  private void pause(int maxMillis) {
    LockSupport.parkNanos(MILLISECONDS.toNanos(random.nextInt(maxMillis)));
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    thread.join();
  }
}
