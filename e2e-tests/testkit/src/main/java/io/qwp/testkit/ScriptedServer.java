package io.qwp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A WebSocket server on loopback that does only what a test tells it to. It knows nothing of QWP
 * and shares no code with the client.
 *
 * <p>Each upgraded connection goes to the {@link #onConnect} script, on a thread of its own, or
 * else waits for {@link #accept()}. A script's failed assertion is thrown by {@link #close()}.
 */
public final class ScriptedServer implements AutoCloseable {
  /**
   * The code to run for each connection. If the connection ends, the script ends without an error.
   */
  public interface Script {
    void run(Peer peer) throws Exception;
  }

  static final int PATIENCE_SECONDS = 60;

  private final ServerSocket listener;
  private final String scheme;
  private final Map<String, String> headers = new ConcurrentHashMap<>(Map.of("X-QWP-Version", "1"));
  private final List<ScriptedRequest> requests = new CopyOnWriteArrayList<>();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final BlockingQueue<Peer> waiting = new LinkedBlockingQueue<>();
  private final AtomicInteger upgrades = new AtomicInteger();
  private final Thread acceptor;

  private volatile Script script = waiting::add;
  private volatile Function<ScriptedRequest, @Nullable String> responder = request -> null;
  private volatile byte @Nullable [] greeting;

  private ScriptedServer(ServerSocketFactory factory, String scheme) {
    this.scheme = scheme;
    try {
      listener = factory.createServerSocket(0, 128, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    acceptor = startThread(this::acceptConnections);
  }

  public static ScriptedServer start() {
    return new ScriptedServer(ServerSocketFactory.getDefault(), "ws");
  }

  public static ScriptedServer startTls(SSLContext context) {
    return new ScriptedServer(context.getServerSocketFactory(), "wss");
  }

  /** The text of an HTTP response, for {@link #respondWith}. */
  public static String response(int status, String body, String... headerPairs) {
    StringBuilder text = new StringBuilder("HTTP/1.1 " + status + " Scripted\r\n");
    for (int i = 0; i < headerPairs.length; i += 2) {
      text.append(headerPairs[i]).append(": ").append(headerPairs[i + 1]).append("\r\n");
    }
    return text + "Content-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n" + body;
  }

  public int port() {
    return listener.getLocalPort();
  }

  public String address() {
    return "127.0.0.1:" + port();
  }

  /** A connect string, to which more keys can be appended. */
  public String url() {
    return scheme + "::addr=" + address() + ";";
  }

  /** Sets a header of later upgrades, or removes it if the value is null. */
  public ScriptedServer header(String name, @Nullable String value) {
    headers.compute(name, (key, old) -> value);
    return this;
  }

  /** Sends this binary message in the same write as each later upgrade's response. */
  public ScriptedServer greeting(byte @Nullable [] message) {
    greeting = message;
    return this;
  }

  public ScriptedServer onConnect(Script connectionScript) {
    script = connectionScript;
    return this;
  }

  /** Answers later requests with this status, until {@link #admit()}. */
  public ScriptedServer refuseWith(int status, String... headerPairs) {
    return respondWith(request -> response(status, "", headerPairs));
  }

  public ScriptedServer admit() {
    return respondWith(request -> null);
  }

  /** Answers each request with the given text, and keeps its socket open. Null upgrades it. */
  public ScriptedServer respondWith(Function<ScriptedRequest, @Nullable String> answer) {
    responder = answer;
    return this;
  }

  /** The next upgraded connection, when there is no script. */
  public Peer accept() {
    try {
      Peer peer = waiting.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
      if (peer == null) {
        throw new AssertionError("no client connected to " + address());
      }
      return peer;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted while waiting for a client", e);
    }
  }

  /** Every request so far, refused ones included. */
  public List<ScriptedRequest> requests() {
    return new ArrayList<>(requests);
  }

  /** How many connections have been upgraded. */
  public int connections() {
    return upgrades.get();
  }

  /** Drops every connection and stops listening. */
  @Override
  public void close() {
    try {
      listener.close();
      // Until the acceptor wakes, the port still takes connections.
      acceptor.join();
      for (Socket socket : sockets) {
        socket.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (!failures.isEmpty()) {
      throw new AssertionError("a server script failed", failures.get(0));
    }
  }

  private void acceptConnections() {
    try {
      while (true) {
        Socket socket = listener.accept();
        sockets.add(socket);
        startThread(() -> serve(socket));
      }
    } catch (IOException closed) {
      if (!listener.isClosed()) {
        failures.add(closed);
      }
    }
  }

  private void serve(Socket socket) {
    try {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(PATIENCE_SECONDS * 1000);
      ScriptedRequest request = ScriptedRequest.read(socket.getInputStream());
      // Settings are read first, so that a test which has seen the request may change them.
      Script connectionScript = script;
      Map<String, String> upgradeHeaders = Map.copyOf(headers);
      byte[] firstMessage = greeting;
      Function<ScriptedRequest, @Nullable String> answer = responder;
      requests.add(request);
      String refusal = answer.apply(request);
      if (refusal != null) {
        socket.getOutputStream().write(refusal.getBytes(UTF_8));
        return;
      }
      upgrades.incrementAndGet();
      Peer peer = new Peer(socket, request);
      peer.upgrade(upgradeHeaders, firstMessage);
      connectionScript.run(peer);
    } catch (IOException | UncheckedIOException expected) {
      // The client or the test ended the connection.
    } catch (Exception | AssertionError e) {
      failures.add(e);
    }
  }

  private static Thread startThread(Runnable task) {
    Thread thread = new Thread(task, "scripted-server");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
