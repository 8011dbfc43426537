package io.qwp.suites.cluster;

import io.qwp.server.Directories;
import io.qwp.testkit.StablePorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL server with logical decoding, on loopback and in a directory of its own. */
final class Postgres implements AutoCloseable {
  private static final boolean IS_ROOT = "root".equals(System.getProperty("user.name"));

  /** PostgreSQL refuses to run as root. */
  private static final String STAND_IN = "nobody";

  private final Path programs;
  private final Path directory = Files.createTempDirectory("qwp-postgres-");
  private final String data = directory.resolve("data").toString();
  private final int port = StablePorts.next();
  private final Thread stopAtExit = new Thread(this::stop);

  Postgres(Path programs) throws IOException {
    this.programs = programs;
    if (IS_ROOT) {
      Commands.run("chown", STAND_IN, directory.toString());
    }
    run(
        "initdb",
        "-D",
        data,
        "-U",
        "postgres",
        "--auth=trust",
        "--no-sync",
        "--no-locale",
        "-E",
        "UTF8");
    String settings =
        "-c listen_addresses=127.0.0.1 -c port=%d -c unix_socket_directories= -c wal_level=logical -c fsync=off"
            .formatted(port);
    run("pg_ctl", "start", "-w", "-D", data, "-l", directory + "/log", "-o", settings);
    Runtime.getRuntime().addShutdownHook(stopAtExit);
  }

  int port() {
    return port;
  }

  /**
   * Runs statements as one transaction, and returns the last one's rows with '|' between values.
   */
  List<String> execute(String sql) {
    return run(
            "psql",
            "-XAtq",
            "-h",
            "127.0.0.1",
            "-p",
            String.valueOf(port),
            "-U",
            "postgres",
            "-c",
            sql)
        .lines()
        .toList();
  }

  @Override
  public void close() throws IOException {
    Runtime.getRuntime().removeShutdownHook(stopAtExit);
    stop();
    Directories.delete(directory);
  }

  private void stop() {
    run("pg_ctl", "stop", "-w", "-D", data, "-m", "immediate");
  }

  private String run(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (IS_ROOT) {
      command.addAll(List.of("runuser", "-u", STAND_IN, "--", "env", "-C", directory.toString()));
    }
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    return Commands.run(command.toArray(String[]::new));
  }
}
