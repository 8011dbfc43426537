package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.failureOf;
import static io.qwp.client.transport.Connectors.ingress;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.qwp.client.config.QwpConfig;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ResourceLeakTest {
  private final ScriptedServer server = ScriptedServer.start().onConnect(WebSocketTest::echo);

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void everyWayToEndAConnectionEndsItsThread() {
    Connector connector = ingress(server.url());

    WebSocket open = connector.connect();
    assertThat(ioThreads()).singleElement().matches(Thread::isDaemon);
    open.close();
    connector.connect().abort();
    server.onConnect(Peer::cut);
    WebSocketTest.endOf(connector.connect());
    server.refuseWith(503);
    failureOf(connector);
    server.respondWith(request -> "");
    failureOf(ingress(server.url() + "auth_timeout_ms=1"));

    await().atMost(Duration.ofMinutes(1)).until(() -> ioThreads().isEmpty());
  }

  @Test
  void aJobUsesLittleDirectMemoryAndItsClassLoaderIsCollected() throws Exception {
    WeakReference<ClassLoader> loader = runJobInItsOwnLoader();

    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              System.gc();
              return loader.get() == null;
            });
  }

  /** Sends and receives a large message, and gives the direct memory that this left in use. */
  public static final class Job implements ToLongFunction<String> {
    @Override
    public long applyAsLong(String url) {
      long before = directBytes();
      Connector connector = Connector.forIngress(QwpConfig.parse(url), ConnectHooks.none());
      connector.connect().abort();
      try (WebSocket socket = connector.connect()) {
        socket.send(new byte[2 << 20], 0, 2 << 20);
        socket.receive(60_000).recycle();
        socket.ping(1);
      }
      return directBytes() - before;
    }

    private static long directBytes() {
      return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
          .filter(pool -> pool.getName().equals("direct"))
          .mapToLong(BufferPoolMXBean::getMemoryUsed)
          .sum();
    }
  }

  @SuppressWarnings("unchecked")
  private WeakReference<ClassLoader> runJobInItsOwnLoader() throws Exception {
    URL[] jars =
        Stream.of(Job.class, Connector.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      Object job = loader.loadClass(Job.class.getName()).getConstructor().newInstance();

      long directBytes = ((ToLongFunction<String>) job).applyAsLong(server.url());

      // The JDK keeps one transfer buffer for each thread, including those of the test's server.
      assertThat(directBytes).as("direct memory").isLessThan(1L << 20);
      assertThat(ioThreads()).as("threads left when close returns").isEmpty();
      return new WeakReference<>(loader);
    }
  }

  private List<Thread> ioThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("qwp-io-" + server.address()))
        .toList();
  }
}
