package io.qwp.suites.cluster;

import io.qwp.server.Directories;
import io.qwp.suites.cluster.FlinkCluster.Jars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code ./dev chaos}, which passes Flink's class path and the self-contained jar as system
 * properties. Progress goes to standard error, and one line to standard output. Exits with 1 if the
 * run fails, and with 2 on a bad argument.
 */
public final class ClusterCommand {
  private static final String USAGE =
      """
      usage: chaos [--seed N] [--faults N] [--at-least-once] [--s3-port N]
             chaos --leaks [--rounds N]""";
  private static final String COUNT = "\\d{1,6}";

  private interface Run {
    Outcome in(Path directory) throws IOException;
  }

  private ClusterCommand() {}

  public static void main(String[] args) throws IOException {
    Run run;
    try {
      run = parse(new ArrayList<>(List.of(args)));
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + '\n' + USAGE);
      System.exit(2);
      return;
    }
    Path directory = Files.createTempDirectory("qwp-chaos-");
    System.err.println("Flink's logs are in " + directory + ", which is kept if the run fails.");
    Outcome outcome;
    try {
      outcome = run.in(directory);
    } catch (IOException | RuntimeException e) {
      outcome = new Outcome("The run broke off: " + e, false);
    }
    if (outcome.passed()) {
      Directories.delete(directory);
    }
    System.out.println(outcome.summary());
    System.exit(outcome.passed() ? 0 : 1);
  }

  private static Run parse(List<String> rest) {
    String flink = System.getProperty("qwp.flink.classpath");
    Path connector = Path.of(System.getProperty("qwp.connector.jar"));
    if (rest.remove("--leaks")) {
      Leaks leaks = new Leaks((int) number(rest, "--rounds", COUNT, 30));
      requireEmpty(rest);
      return directory -> leaks.run(directory, Jars.withUserJar(flink, connector));
    }
    String guarantee = rest.remove("--at-least-once") ? "at-least-once" : "exactly-once";
    long seed = number(rest, "--seed", "-?\\d{1,18}", 1);
    Chaos chaos =
        new Chaos(
            seed,
            (int) number(rest, "--faults", COUNT, 10),
            guarantee,
            (int) number(rest, "--s3-port", COUNT, 0));
    requireEmpty(rest);
    return directory -> chaos.run(directory, Jars.withLibJar(flink, connector));
  }

  /** Takes a flag and its value out of the arguments. */
  private static long number(List<String> rest, String flag, String pattern, long absent) {
    int at = rest.indexOf(flag);
    if (at < 0) {
      return absent;
    }
    rest.remove(at);
    if (at == rest.size() || !rest.get(at).matches(pattern)) {
      throw new IllegalArgumentException(flag + " needs a whole number.");
    }
    return Long.parseLong(rest.remove(at));
  }

  private static void requireEmpty(List<String> rest) {
    if (!rest.isEmpty()) {
      throw new IllegalArgumentException("Unexpected argument '" + rest.get(0) + "'.");
    }
  }
}
