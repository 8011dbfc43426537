package io.qwp.suites.client;

import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * Checks that a journalled producer killed with SIGKILL loses no accepted row, and commits no
 * rolled-back or unfinished transaction. Prints one line, and exits with 1 on any fault.
 */
public final class ClientChaos {
  private static final String USAGE = "usage: chaos --client [--seed N] [--kills N]";

  private ClientChaos() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    long seed = 1;
    int kills = 200;
    for (int i = 0; i < args.length; i += 2) {
      boolean hasNumber = i + 1 < args.length;
      if (args[i].equals("--seed") && hasNumber && args[i + 1].matches("-?\\d{1,18}")) {
        seed = Long.parseLong(args[i + 1]);
      } else if (args[i].equals("--kills") && hasNumber && args[i + 1].matches("[1-9]\\d{0,5}")) {
        kills = Integer.parseInt(args[i + 1]);
      } else {
        System.err.println(USAGE);
        System.exit(2);
      }
    }

    // The embedded engine has its own things to say on the standard output.
    PrintStream out = System.out;
    System.setOut(System.err);
    Path directory = Files.createTempDirectory("qwp-client-chaos");
    ChaosRun.Report report;
    try (QwpServer server = QwpServer.start()) {
      report = new ChaosRun(server, directory, seed).run(kills);
    }
    report.faults().forEach(System.err::println);
    out.println(report.summary());
    if (!report.faults().isEmpty()) {
      System.err.println("The journal and the producers' log are kept in " + directory);
      System.exit(1);
    }
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
