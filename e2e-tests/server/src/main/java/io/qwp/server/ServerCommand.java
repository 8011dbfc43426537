package io.qwp.server;

import io.qwp.server.settings.ServerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Runs an {@link EmbeddedServer} in the foreground until the process is told to stop. */
public final class ServerCommand {
  /** Starts the line that is printed once connections are accepted. The address follows. */
  public static final String READY = "QWP server ready at ";

  private ServerCommand() {}

  /** Exits with 2 on a bad argument and with 1 if the server cannot start. */
  public static void main(String[] args) throws InterruptedException {
    if (List.of(args).contains("--help") || List.of(args).contains("-h")) {
      System.out.print(CommandLine.USAGE);
      return;
    }
    try {
      start(CommandLine.parse(args));
    } catch (IllegalArgumentException e) {
      System.err.println("error: " + e.getMessage() + " (--help lists the options)");
      System.exit(2);
    } catch (IOException e) {
      System.err.println("error: " + e.getMessage());
      System.exit(1);
    }
    new CountDownLatch(1).await();
  }

  private static void start(CommandLine line) throws IOException {
    Path given = line.directory();
    Path directory = given != null ? given : Files.createTempDirectory("qwp-server-");
    Runnable cleanUp = given != null ? () -> {} : () -> Directories.delete(directory);
    EmbeddedServer server;
    try {
      server = EmbeddedServer.start(directory, line.port(), line.settings());
    } catch (IOException | RuntimeException e) {
      cleanUp.run();
      throw e;
    }
    Runnable stop =
        () -> {
          server.close();
          cleanUp.run();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop, "qwp-server-stop"));
    System.out.println(readyLine(server, line.settings(), directory));
  }

  private static String readyLine(EmbeddedServer server, ServerSettings settings, Path directory) {
    String address = EmbeddedServer.HOST + ':' + server.port();
    String url =
        settings.tls()
            ? "wss::addr=" + address + ";tls_roots=" + server.certificate() + ';'
            : "ws::addr=" + address + ';';
    String console = (settings.tls() ? "https://" : "http://") + address;
    String udp = settings.udp() ? ", UDP port " + server.udpPort() : "";
    return "%s%s (connect with %s console %s%s, data in %s)"
        .formatted(READY, address, url, console, udp, directory);
  }
}
