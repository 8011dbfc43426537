package io.qwp.testkit;

import io.qwp.server.Directories;
import io.qwp.server.EmbeddedServer;
import io.qwp.server.net.SelfSignedTls;
import io.qwp.server.settings.ServerSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An embedded server that keeps its ports and its temporary directory across restarts. */
final class RestartableServer implements AutoCloseable {
  static final String HOST = EmbeddedServer.HOST;

  private final Path directory;
  private final int port = StablePorts.next();
  private ServerSettings settings = ServerSettings.builder().build();
  private @Nullable EmbeddedServer running;

  RestartableServer(Consumer<ServerSettings.Builder> changes) {
    try {
      directory = Files.createTempDirectory("qwp-server-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try {
      restart(changes);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  int port() {
    return port;
  }

  Path directory() {
    return directory;
  }

  Path certificate() {
    return SelfSignedTls.certificate(directory);
  }

  synchronized ServerSettings settings() {
    return settings;
  }

  synchronized EmbeddedServer running() {
    if (running == null) {
      throw new IllegalStateException("the server is stopped");
    }
    return running;
  }

  synchronized void restart(Consumer<ServerSettings.Builder> changes) {
    stop();
    ServerSettings.Builder builder = settings.toBuilder();
    changes.accept(builder);
    settings = builder.build();
    try {
      running = EmbeddedServer.start(directory, port, settings);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (settings.udp()) {
      settings = builder.udpPort(running.udpPort()).build();
    }
  }

  synchronized void stop() {
    if (running != null) {
      running.close();
      running = null;
    }
  }

  @Override
  public void close() {
    stop();
    if (Files.exists(directory)) {
      Directories.delete(directory);
    }
  }
}
