package io.qwp.testkit;

import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.qwp.server.engine.ServerStats;
import io.qwp.server.settings.Profile;
import io.qwp.server.settings.Role;
import io.qwp.server.settings.ServerSettings;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The server of an integration test.
 *
 * <p>By default it is embedded. The system property {@value #PROPERTY} names a real QuestDB
 * instead, as {@code host:port} or as {@code docker:IMAGE}. A test that then asks for what only the
 * embedded server can do (settings, restarts, statistics) is skipped at that call.
 */
public final class QwpServer implements HttpSql, AutoCloseable {
  /** The system property that names an outside server. */
  public static final String PROPERTY = "qwp.test.server";

  private static final String DOCKER = "docker:";
  private static final Map<Profile, QwpServer> SHARED = new EnumMap<>(Profile.class);

  private final String host;
  private final int port;
  private final @Nullable RestartableServer embedded;
  private final boolean isShared;

  private QwpServer(String host, int port, @Nullable RestartableServer embedded, boolean isShared) {
    this.host = host;
    this.port = port;
    this.embedded = embedded;
    this.isShared = isShared;
  }

  /** Returns the server that all tests of this JVM share. It ends with the JVM. */
  public static QwpServer shared() {
    return shared(Profile.RELEASED);
  }

  /**
   * Returns the shared server of a profile. With an outside server, the test is skipped unless the
   * handshake grants what the profile stands for.
   */
  public static synchronized QwpServer shared(Profile profile) {
    String outside = System.getProperty(PROPERTY, "").strip();
    if (outside.isEmpty()) {
      return SHARED.computeIfAbsent(profile, p -> embed(settings -> settings.profile(p), true));
    }
    QwpServer server = SHARED.computeIfAbsent(Profile.RELEASED, p -> outside(outside));
    assumeTrue(server.has(profile), "the server is not like the profile " + profile);
    return server;
  }

  /** Starts a server for one test, with the default settings. */
  public static QwpServer start() {
    return start(settings -> {});
  }

  /** Starts a server for one test, with changes to the default settings. */
  public static QwpServer start(Consumer<ServerSettings.Builder> changes) {
    assumeTrue(System.getProperty(PROPERTY, "").isBlank(), "needs a server of its own");
    return embed(changes, false);
  }

  /** Returns a table name that no other test uses, in this run or another. */
  public static String uniqueTable(String prefix) {
    return prefix + '_' + Long.toString(ThreadLocalRandom.current().nextLong() >>> 1, 36);
  }

  static QwpServer outside(String name) {
    String address =
        name.startsWith(DOCKER) ? QuestDbContainer.start(name.substring(DOCKER.length())) : name;
    if (!address.matches(".+:\\d{1,5}")) {
      throw new IllegalArgumentException(
          PROPERTY + " must be HOST:PORT or docker:IMAGE, not '" + name + "'");
    }
    int colon = address.lastIndexOf(':');
    return new QwpServer(
        address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)), null, true);
  }

  private static QwpServer embed(Consumer<ServerSettings.Builder> changes, boolean isShared) {
    RestartableServer server = new RestartableServer(changes);
    if (isShared) {
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    }
    return new QwpServer(RestartableServer.HOST, server.port(), server, isShared);
  }

  public String host() {
    return host;
  }

  public int port() {
    return port;
  }

  /** Returns {@code host:port}. */
  public String address() {
    return host + ':' + port;
  }

  /** Returns a connect string, to which keys can be appended. It holds no credentials. */
  public String url() {
    return embedded != null && embedded.settings().tls()
        ? "wss::addr=" + address() + ";tls_roots=" + certificate() + ';'
        : "ws::addr=" + address() + ';';
  }

  /** Returns the connect string for datagrams of a server started with {@code udp(true)}. */
  public String udpUrl() {
    return "udp::addr=" + host + ':' + embedded().running().udpPort() + ';';
  }

  /** Returns the PEM certificate of a server started with {@code tls(true)}. */
  public Path certificate() {
    return embedded().certificate();
  }

  /**
   * For an embedded server, this is the engine's own port, which bypasses TLS, login and limits.
   */
  @Override
  public String httpAddress() {
    return embedded == null ? address() : host + ':' + embedded.running().engineHttpPort();
  }

  /** Returns what the server has seen since its last start. */
  public ServerStats stats() {
    return embedded().running().stats();
  }

  /** Returns whether the handshake grants what a profile stands for. */
  boolean has(Profile profile) {
    return switch (profile) {
      case RELEASED -> true;
      case ADAPTIVE -> Handshake.grants(host, port, "Durable-Ack", "local");
      case ENTERPRISE -> Handshake.grants(host, port, "Durable-Ack", "true");
      case ROLLBACK -> Handshake.grants(host, port, "Rollback", "true");
    };
  }

  /** Ends the upload window now, so that all commits so far count as replicated. */
  public void upload() {
    embedded().running().upload();
  }

  /** Promotes or demotes the running server. A demoted one closes writers at their next frame. */
  public void changeRole(Role role) {
    own().running().changeRole(role);
  }

  /** The directory of the database, for a test that replaces files while the server is stopped. */
  public Path directory() {
    return own().directory();
  }

  /** Drops all connections and stops, keeping the data. */
  public void stop() {
    own().stop();
  }

  /** Starts again on the same port and data, stopping first if need be. */
  public void restart() {
    restart(settings -> {});
  }

  /** Restarts with changes to the present settings. */
  public void restart(Consumer<ServerSettings.Builder> changes) {
    own().restart(changes);
  }

  /** Stops a test's own server and deletes its data. Does nothing to the shared one. */
  @Override
  public void close() {
    if (!isShared) {
      own().close();
    }
  }

  private RestartableServer embedded() {
    return embedded != null ? embedded : abort("needs the embedded server");
  }

  private RestartableServer own() {
    if (isShared) {
      throw new IllegalStateException("other tests use this server; take QwpServer.start()");
    }
    return embedded();
  }
}
