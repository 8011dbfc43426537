package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.failureOf;
import static io.qwp.client.transport.Connectors.ingress;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.resolver.AddressResolver;
import io.netty.util.AttributeKey;
import io.qwp.client.config.QwpConfig;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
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
  void aJobLeavesNoDirectMemoryAndItsClassLoaderIsCollected() throws Exception {
    WeakReference<ClassLoader> loader = runJobInItsOwnLoader();

    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              System.gc();
              return loader.get() == null;
            });
  }

  /** Sends a large message, and gives the direct memory in use before and after closing. */
  public static final class Job implements Function<String, long[]> {
    @Override
    public long[] apply(String url) {
      Connector connector = Connector.forIngress(QwpConfig.parse(url), ConnectHooks.none());
      connector.connect().abort();
      long whileOpen;
      try (WebSocket socket = connector.connect()) {
        socket.send(new byte[2 << 20], 0, 2 << 20);
        socket.receive(60_000).recycle();
        socket.ping(1);
        whileOpen = Link.ALLOCATOR.metric().usedDirectMemory();
      }
      return new long[] {whileOpen, Link.ALLOCATOR.metric().usedDirectMemory()};
    }
  }

  @SuppressWarnings("unchecked")
  private WeakReference<ClassLoader> runJobInItsOwnLoader() throws Exception {
    URL[] jars =
        Stream.of(
                Job.class,
                Connector.class,
                AttributeKey.class,
                ByteBuf.class,
                Channel.class,
                AddressResolver.class,
                ByteToMessageDecoder.class,
                HttpRequest.class,
                SslHandler.class,
                ProxyHandler.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      Object job = loader.loadClass(Job.class.getName()).getConstructor().newInstance();
      long[] directBytes = ((Function<String, long[]>) job).apply(server.url());
      assertThat(directBytes[0]).as("direct memory of a connection").isBetween(1L, 256L << 10);
      assertThat(directBytes[1]).as("direct memory after it").isZero();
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
