package io.qwp.server.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.server.Directories;
import io.qwp.server.EmbeddedServer;
import io.qwp.server.settings.Profile;
import io.qwp.server.settings.ServerSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.awaitility.Awaitility;

/** A server in a temporary directory, and ways to reach it. */
public final class TestServer implements AutoCloseable {
  private static final AtomicInteger TABLES = new AtomicInteger();
  private static TestServer shared;

  static {
    Awaitility.setDefaultTimeout(Duration.ofMinutes(1));
  }

  public final EmbeddedServer server;
  private final Path directory;

  public TestServer(Consumer<ServerSettings.Builder> changes) {
    ServerSettings.Builder settings = ServerSettings.builder();
    changes.accept(settings);
    try {
      directory = Files.createTempDirectory("qwp-server-");
      server = EmbeddedServer.start(directory, 0, settings.build());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a server that has rollback, and lives as long as the JVM. */
  public static synchronized TestServer shared() {
    if (shared == null) {
      shared = new TestServer(settings -> settings.profile(Profile.ROLLBACK));
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  public static String newTableName() {
    return "table_" + TABLES.incrementAndGet();
  }

  public Socket connect() throws IOException {
    return new Socket(EmbeddedServer.HOST, server.port());
  }

  public RawSocket request(String request) throws IOException {
    return new RawSocket(connect(), request);
  }

  public Writer writer(String... headers) throws IOException {
    return new Writer(connect(), "/write/v4", headers);
  }

  public Reader reader(String... headers) throws IOException {
    return new Reader(connect(), "/read/v1", headers);
  }

  /** Runs a statement on the engine's own HTTP port. */
  public void execute(String sql) throws IOException {
    http(server.engineHttpPort(), "/exec?query=" + URLEncoder.encode(sql, UTF_8));
  }

  /** Returns the CSV lines of a query, once the table's commits are visible. */
  public List<String> csv(String table, String columns) throws IOException {
    awaitApplied(table);
    String sql = URLEncoder.encode("SELECT " + columns + " FROM \"" + table + '"', UTF_8);
    String csv = http(server.engineHttpPort(), "/exp?query=" + sql);
    return csv.replace("\"", "").lines().skip(1).toList();
  }

  public long count(String table) throws IOException {
    return Long.parseLong(csv(table, "count()").get(0));
  }

  public void awaitApplied(String table) throws IOException {
    execute("SELECT wait_wal_table('" + table + "')");
  }

  public static String http(int port, String target) throws IOException {
    URI uri = URI.create("http://" + EmbeddedServer.HOST + ':' + port + target);
    try (InputStream body = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  @Override
  public void close() {
    server.close();
    Directories.delete(directory);
  }
}
