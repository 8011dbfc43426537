package io.qwp.suites.client;

import io.qwp.server.settings.Profile;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Checks that a call which returned normally has its rows stored, or set aside and reported, under
 * kills, outages, bad rows and damage, and that nothing else is committed. Prints a line for each
 * part, and exits with 1 on any fault.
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

    // The run causes hundreds of the failures that the client logs.
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.io.qwp.client", "off");
    // The embedded engine logs to the standard output.
    PrintStream out = System.out;
    System.setOut(System.err);
    Path directory = Files.createTempDirectory("qwp-client-chaos");
    List<Report> reports;
    Profile profile = seed % 2 == 0 ? Profile.ROLLBACK : Profile.RELEASED;
    try (QwpServer server = QwpServer.start(settings -> settings.profile(profile))) {
      reports = run(server, directory, seed, kills);
    }
    List<String> faults = reports.stream().flatMap(report -> report.faults().stream()).toList();
    faults.forEach(System.err::println);
    reports.forEach(report -> out.println(report.summary()));
    out.printf("client chaos: seed %d, server %s, %d faults%n", seed, profile, faults.size());
    if (!faults.isEmpty()) {
      System.err.println("The journals and the producers' log are kept in " + directory);
      System.exit(1);
    }
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  /** Runs every part. The number of kills also sets the size of the others. */
  static List<Report> run(QwpServer server, Path directory, long seed, int kills)
      throws IOException, InterruptedException {
    Path killed = Files.createDirectory(directory.resolve("killed"));
    return List.of(
        new ChaosRun(server, killed, seed).run(kills),
        new PoolRun(server, null, seed).run(5 * kills),
        new PoolRun(server, directory.resolve("pool"), seed).run(5 * kills),
        SenderRuns.ending(server, seed, 1 + kills / 2),
        SenderRuns.damage(server, directory.resolve("damaged"), seed, 1 + kills / 2),
        SenderRuns.exit(server, 50_500));
  }
}
