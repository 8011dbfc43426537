package io.qwp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.qwp.server.Directories;
import io.qwp.server.EmbeddedServer;
import io.qwp.server.ServerCommand;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The embedded server in a JVM of its own, which can be killed. Its data survives restarts. */
public final class ServerProcess implements AutoCloseable {
  private final Path directory;
  private final int port = StablePorts.next();
  private final List<String> command = new ArrayList<>();
  private final Thread killOnExit = new Thread(this::kill);
  private Process process;

  private ServerProcess(List<String> jvmOptions, List<String> flags) throws IOException {
    directory = Files.createTempDirectory("qwp-server-");
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.add(ServerCommand.class.getName());
    command.addAll(List.of("--port", String.valueOf(port), "--dir", directory.toString()));
    command.addAll(flags);
    try {
      process = launch(command, directory);
    } catch (IOException e) {
      Directories.delete(directory);
      throw e;
    }
    Runtime.getRuntime().addShutdownHook(killOnExit);
  }

  /** Starts a JVM that is tuned to start quickly, with flags of {@link ServerCommand}. */
  public static ServerProcess start(String... flags) {
    return start(List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"), flags);
  }

  /** Starts a JVM with the given options, and returns once the server accepts connections. */
  public static ServerProcess start(List<String> jvmOptions, String... flags) {
    assumeTrue(System.getProperty(QwpServer.PROPERTY, "").isBlank(), "needs a server of its own");
    try {
      return new ServerProcess(jvmOptions, List.of(flags));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  /** Returns {@code host:port}. */
  public String address() {
    return EmbeddedServer.HOST + ':' + port;
  }

  /** Returns a connect string, to which keys can be appended. */
  public String url() {
    return "ws::addr=" + address() + ';';
  }

  /** Returns a way to run SQL through {@code /exec}. */
  public HttpSql sql() {
    return this::address;
  }

  public synchronized long pid() {
    return process.pid();
  }

  /** Sends SIGKILL and waits for the end. */
  public synchronized void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Sends SIGTERM and waits for the end. */
  public synchronized void stop() {
    process.toHandle().destroy();
    process.onExit().join();
  }

  /** Starts again on the same port and data, killing the server first if it runs. */
  public synchronized void restart() {
    kill();
    try {
      process = launch(command, directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The directory of the database. */
  public Path directory() {
    return directory;
  }

  /** Kills the server and deletes its data. */
  @Override
  public void close() {
    kill();
    if (Runtime.getRuntime().removeShutdownHook(killOnExit)) {
      Directories.delete(directory);
    }
  }

  private static Process launch(List<String> command, Path directory) throws IOException {
    Path errors = directory.resolve("stderr.log");
    Process process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    BufferedReader output = process.inputReader(UTF_8);
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.startsWith(ServerCommand.READY)) {
        return process;
      }
    }
    int status = process.onExit().join().exitValue();
    throw new IOException("the server exited with " + status + ": " + Files.readString(errors));
  }
}
