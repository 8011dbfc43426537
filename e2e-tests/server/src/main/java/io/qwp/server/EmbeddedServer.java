package io.qwp.server;

import io.netty.handler.ssl.SslContext;
import io.qwp.server.egress.EgressRoute;
import io.qwp.server.engine.Engine;
import io.qwp.server.engine.Node;
import io.qwp.server.engine.ServerStats;
import io.qwp.server.ingress.IngressRoute;
import io.qwp.server.ingress.UdpReceiver;
import io.qwp.server.net.Listener;
import io.qwp.server.net.Route;
import io.qwp.server.net.SelfSignedTls;
import io.qwp.server.settings.Role;
import io.qwp.server.settings.ServerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A QuestDB engine in this JVM, with QWP, {@code /exec} and the web console on one port. */
public final class EmbeddedServer implements AutoCloseable {
  /** The only address that the server binds. */
  public static final String HOST = Engine.LOOPBACK;

  private final Path directory;
  private final Node node;
  private final Listener listener;
  private final @Nullable UdpReceiver udp;

  private EmbeddedServer(Path directory, Node node, Listener listener, @Nullable UdpReceiver udp) {
    this.directory = directory;
    this.node = node;
    this.listener = listener;
    this.udp = udp;
  }

  /**
   * Starts a server and returns once it accepts connections.
   *
   * @param directory holds the database; created if missing
   * @param port the TCP port, or 0 for a free one
   * @throws IOException if a port is taken or the directory cannot be used
   */
  public static EmbeddedServer start(Path directory, int port, ServerSettings settings)
      throws IOException {
    if (Files.isRegularFile(directory)) {
      throw new IOException(directory + " is a file, where a directory is needed");
    }
    Files.createDirectories(directory);
    SslContext tls = settings.tls() ? SelfSignedTls.load(directory) : null;
    Node node = new Node(settings, Engine.start(directory, settings));
    UdpReceiver udp = null;
    try {
      udp = settings.udp() ? UdpReceiver.bind(node) : null;
      Route ingress = new IngressRoute(node);
      Map<String, Route> routes =
          Map.of("/write/v4", ingress, "/api/v4/write", ingress, "/read/v1", new EgressRoute(node));
      return new EmbeddedServer(directory, node, Listener.bind(port, node, routes, tls), udp);
    } catch (IOException | RuntimeException e) {
      if (udp != null) {
        udp.close();
      }
      node.engine().close();
      throw e;
    }
  }

  /** Returns the port of QWP and HTTP. */
  public int port() {
    return listener.port();
  }

  /**
   * Returns the port of the engine's own HTTP server, to which the front end's TLS, login and
   * limits do not apply.
   */
  public int engineHttpPort() {
    return node.engine().httpPort();
  }

  /** Returns the port for datagrams. */
  public int udpPort() {
    if (udp == null) {
      throw new IllegalStateException("UDP is off; start the server with udp(true)");
    }
    return udp.port();
  }

  /** Returns the PEM file that a client must trust. */
  public Path certificate() {
    if (!node.settings().tls()) {
      throw new IllegalStateException("TLS is off; start the server with tls(true)");
    }
    return SelfSignedTls.certificate(directory);
  }

  /** Returns the server's counters. */
  public ServerStats stats() {
    return node.counters();
  }

  /** Ends the upload window now, so that all commits so far count as replicated. */
  public void upload() {
    node.uploads().endWindow();
  }

  /** Promotes or demotes the server. A demoted one closes each writer at its next frame. */
  public void changeRole(Role role) {
    node.changeRole(role);
  }

  /** Drops every connection, discarding uncommitted rows, and stops the engine. */
  @Override
  public void close() {
    node.engine().cairo().signalClose();
    listener.close();
    if (udp != null) {
      udp.close();
    }
    node.engine().close();
  }
}
