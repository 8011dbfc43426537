package io.qwp.server.engine;

import io.questdb.Bootstrap;
import io.questdb.BuildInformation;
import io.questdb.BuildInformationHolder;
import io.questdb.PropBootstrapConfiguration;
import io.questdb.PropertyKey;
import io.questdb.ServerMain;
import io.questdb.cairo.CairoEngine;
import io.questdb.cairo.wal.CheckWalTransactionsJob;
import io.questdb.log.LogFactory;
import io.qwp.server.settings.ServerSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** A whole QuestDB 9.3.4, set up to be small and quiet, with its HTTP server on a private port. */
public final class Engine implements AutoCloseable {
  /** The address of every listener. */
  public static final String LOOPBACK = "127.0.0.1";

  static {
    System.getProperties()
        .putIfAbsent(LogFactory.CONFIG_SYSTEM_PROPERTY, "/io/qwp/server/engine-log.conf");
  }

  private final Bootstrap bootstrap;
  private final ServerMain main;

  private Engine(Bootstrap bootstrap, ServerMain main) {
    this.bootstrap = bootstrap;
    this.main = main;
  }

  /** Starts the engine on the database in a directory. */
  public static Engine start(Path directory, ServerSettings settings) throws IOException {
    Configuration configuration = new Configuration(environment(settings));
    ServerMain main = null;
    try {
      Bootstrap bootstrap =
          new NamedBootstrap(configuration, "-d", directory.toAbsolutePath().toString(), "-n");
      main = new ServerMain(bootstrap);
      FrontEndParameter.publish(settings, main.getEngine());
      // Until this has run, wait_wal_table() does not know of commits from before a restart.
      new CheckWalTransactionsJob(main.getEngine()).checkMissingWalTransactions();
      main.start();
      main.awaitStartup();
      return new Engine(bootstrap, main);
    } catch (RuntimeException e) {
      if (main != null) {
        main.close();
      }
      throw new IOException("QuestDB cannot start in " + directory + ": " + e.getMessage(), e);
    }
  }

  /** Returns the storage and SQL engine. */
  public CairoEngine cairo() {
    return main.getEngine();
  }

  /** Returns the port of QuestDB's own HTTP server. */
  public int httpPort() {
    return main.getHttpServerPort();
  }

  /**
   * Unpacks the web console if that has not been done. It is slow, so it is deferred to the first
   * request.
   */
  public synchronized void unpackConsole() throws IOException {
    bootstrap.extractSite();
  }

  @Override
  public void close() {
    main.close();
  }

  /** Converts the settings to environment variables, which override the directory's server.conf. */
  private static Map<String, String> environment(ServerSettings settings) throws IOException {
    Properties properties = new Properties();
    try (InputStream defaults =
        Engine.class.getResourceAsStream("/io/qwp/server/engine.properties")) {
      properties.load(defaults);
    }
    if (settings.localAcks()) {
      properties.setProperty("cairo.commit.mode", "sync");
    }
    properties.putAll(settings.engineProperties());
    Map<String, String> environment = new HashMap<>();
    for (String key : properties.stringPropertyNames()) {
      String value = properties.getProperty(key);
      PropertyKey known =
          PropertyKey.getByString(key)
              .orElseThrow(() -> new IllegalArgumentException("QuestDB has no setting " + key));
      if (key.endsWith("bind.to") && !value.startsWith(LOOPBACK + ':')) {
        throw new IllegalArgumentException(key + " must stay on " + LOOPBACK + ", not " + value);
      }
      if (known == PropertyKey.HTTP_NET_CONNECTION_TIMEOUT) {
        throw new IllegalArgumentException(key + " is the front end's; set the idle timeout");
      }
      environment.put(known.getEnvVarName(), value);
    }
    return environment;
  }

  /**
   * QuestDB looks for its version in the first manifest on the class path, which is not its own.
   */
  private static final class NamedBootstrap extends Bootstrap {
    NamedBootstrap(Configuration configuration, String... arguments) {
      super(configuration, arguments);
    }

    @Override
    public BuildInformation getBuildInformation() {
      return new BuildInformationHolder(
          Bootstrap.class.getPackage().getImplementationVersion(),
          "unknown",
          Runtime.version().toString(),
          "QWP test server on QuestDB");
    }
  }

  private static final class Configuration extends PropBootstrapConfiguration {
    private final Map<String, String> environment;

    Configuration(Map<String, String> environment) {
      this.environment = environment;
    }

    @Override
    public Map<String, String> getEnv() {
      return environment;
    }

    @Override
    public boolean useSite() {
      return false;
    }
  }
}
