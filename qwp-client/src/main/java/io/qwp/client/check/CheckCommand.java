package io.qwp.client.check;

import io.qwp.client.check.Check.Finding;
import io.qwp.client.check.Check.Verdict;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Scheme;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.error.QwpException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The main class of the check jar. */
final class CheckCommand {
  private static final int HOLDS = 0;
  private static final int BROKEN = 1;
  private static final int NOT_RUN = 2;

  private static final Duration USUAL_WAIT = Duration.ofSeconds(15);
  private static final Duration SLOW_WAIT = Duration.ofMinutes(30);
  private static final String USAGE =
      """
      Usage: java -jar qwp-client-check.jar [--slow] 'ws::addr=localhost:9000;'

      Tries what the QWP client and its connectors assume of a QuestDB server, on scratch tables
      that it removes. With no connect string it reads QDB_CLIENT_CONF.
        --slow   also waits out the server's idle timeout, which is 5 minutes by default
      Exits with 0 if every guarantee holds, 1 if one does not, and 2 if the check could not run.
      """;

  private CheckCommand() {}

  public static void main(String[] args) {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
    System.exit(run(List.of(args), System.out, System.err));
  }

  /** Returns the exit code. */
  static int run(List<String> args, PrintStream out, PrintStream errors) {
    List<String> rest = new ArrayList<>(args);
    boolean slow = rest.remove("--slow");
    if (rest.equals(List.of("--help")) || rest.equals(List.of("-h"))) {
      out.print(USAGE);
      return HOLDS;
    }
    if (rest.size() > 1 || (rest.size() == 1 && rest.get(0).startsWith("-"))) {
      errors.print(USAGE);
      return NOT_RUN;
    }
    Scratch scratch;
    try {
      QwpConfig config = QwpConfig.builderOrEnv(rest.isEmpty() ? null : rest.get(0)).build();
      if (config.scheme() == Scheme.UDP) {
        throw new QwpConfigException("udp:: has no replies to check; use ws:: or wss::");
      }
      scratch = new Scratch(config, slow ? SLOW_WAIT : USUAL_WAIT);
    } catch (QwpException e) {
      errors.println("Cannot check: " + e.getMessage());
      errors.print(rest.isEmpty() ? USAGE : "");
      return NOT_RUN;
    }
    Thread onCtrlC = new Thread(scratch::close);
    Runtime.getRuntime().addShutdownHook(onCtrlC);
    int broken;
    try (scratch) {
      out.println("Server: " + version(scratch));
      broken = runAll(scratch, out);
    }
    Runtime.getRuntime().removeShutdownHook(onCtrlC);
    if (!scratch.leftovers().isEmpty()) {
      out.println("\nThese scratch tables could not be removed:");
      scratch.leftovers().forEach(drop -> out.println("  " + drop));
    }
    out.println();
    out.println(broken == 0 ? "No guarantee failed." : "Failed guarantees: " + broken);
    return broken == 0 ? HOLDS : BROKEN;
  }

  private static String version(Scratch scratch) {
    try {
      return String.valueOf(scratch.value("SELECT build()")).replace("Build Information: ", "");
    } catch (QwpException e) {
      return "unknown (" + e.getMessage() + ")";
    }
  }

  /** Prints a line as each check ends, and returns the number of guarantees that do not hold. */
  private static int runAll(Scratch scratch, PrintStream out) {
    Map<String, List<Check>> groups = new LinkedHashMap<>();
    groups.put("Tables and grants", TableChecks.ALL);
    groups.put("Transactions", TransactionChecks.ALL);
    groups.put("Exactly-once commits", LedgerChecks.ALL);
    groups.put("Protocol", WireChecks.ALL);
    int broken = 0;
    for (Map.Entry<String, List<Check>> group : groups.entrySet()) {
      out.println("\n" + group.getKey());
      for (Check check : group.getValue()) {
        Finding finding = check.run(scratch);
        broken += finding.verdict() == Verdict.BROKEN && check.guarantee() ? 1 : 0;
        String label =
            switch (finding.verdict()) {
              case HOLDS -> "holds";
              case SKIPPED -> "skipped";
              case BROKEN -> check.guarantee() ? "FAILS" : "differs";
            };
        out.println(
            "  %-8s %-66s %s".formatted(label, check.claim(), finding.detail()).stripTrailing());
      }
    }
    return broken;
  }
}
