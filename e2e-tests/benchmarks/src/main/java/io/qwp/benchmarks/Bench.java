package io.qwp.benchmarks;

import io.qwp.benchmarks.beam.BeamCases;
import io.qwp.benchmarks.client.ClientReads;
import io.qwp.benchmarks.client.ClientWrites;
import io.qwp.benchmarks.flink.Backfill;
import io.qwp.benchmarks.flink.CommitLatency;
import io.qwp.benchmarks.flink.FlinkJobs;
import io.qwp.benchmarks.flink.FlinkReads;
import io.qwp.benchmarks.flink.FlinkWrites;
import io.qwp.examples.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures each case beside its peers. Runs go to standard error, and the table to the output. */
public final class Bench {
  private static final String USAGE =
      "Usage: ./dev bench [--quick] [--wide] [--growth] [--cold] [--json FILE] [--chart FILE] [--shape NAME] [CASE ...], or ./dev bench --commit-latency | --allocation | --current-state | --backfill";

  private static final List<BenchCase> HEADLINE =
      List.of(
          FlinkWrites.CASE,
          FlinkReads.CASE,
          FlinkWrites.REUSE,
          FlinkReads.REUSE,
          ClientWrites.CASE,
          ClientReads.CASE,
          BeamCases.WRITE,
          BeamCases.READ);

  private static final List<BenchCase> ALL =
      Stream.of(
              HEADLINE,
              FlinkWrites.VARIANTS,
              FlinkReads.VARIANTS,
              ClientWrites.VARIANTS,
              ClientReads.VARIANTS,
              BeamCases.VARIANTS)
          .flatMap(List::stream)
          .toList();

  private final List<BenchCase> cases = new ArrayList<>();
  private final List<Shape> shapes = new ArrayList<>();
  private boolean quick;
  private boolean wide;
  private boolean growth;
  private boolean cold;
  private @Nullable Path json;
  private @Nullable Path chart;

  private Bench(List<String> args) {
    for (Iterator<String> rest = args.iterator(); rest.hasNext(); ) {
      String arg = rest.next();
      switch (arg) {
        case "--quick" -> quick = true;
        case "--wide" -> wide = true;
        case "--growth" -> growth = true;
        case "--cold" -> cold = true;
        case "--json" -> json = Path.of(valueOf(arg, rest));
        case "--chart" -> chart = Path.of(valueOf(arg, rest));
        case "--shape" -> shapes.add(pick(valueOf(arg, rest), Shape.ALL, Shape::toString));
        default -> cases.add(caseNamed(arg));
      }
    }
    if (cases.isEmpty()) {
      cases.addAll(wide ? ALL : HEADLINE);
    }
    cases.removeIf(benchCase -> shapesOf(benchCase).isEmpty());
    if (cases.isEmpty()) {
      throw new IllegalArgumentException("None of these cases is measured in " + shapes + ".");
    }
  }

  public static void main(String[] args) {
    try {
      switch (String.join(" ", args)) {
        case "--commit-latency" -> CommitLatency.print();
        case "--current-state" -> CurrentStateCost.print();
        case "--backfill" -> Backfill.print(Duration.ofMinutes(10));
        case "--allocation" -> Allocation.print();
        default -> new Bench(List.of(args)).run();
      }
      FlinkJobs.stopCluster();
      System.exit(0);
    } catch (Exception e) {
      System.err.println(Failures.causeChain(e));
      System.exit(1);
    }
  }

  private void run() throws Exception {
    List<Result> results = new ArrayList<>();
    for (boolean tls : List.of(false, true)) {
      List<BenchCase> group = cases.stream().filter(each -> each.tls() == tls).toList();
      if (!group.isEmpty()) {
        try (BenchServer server = BenchServer.withDefaultWorkers(tls)) {
          for (BenchCase benchCase : group) {
            run(server, benchCase, results);
          }
        }
      }
    }
    if (!results.isEmpty()) {
      System.out.print(Report.table(results));
      System.out.println(
          "\nCPU is per row; the server's is ours / the peer's. Our rows pass through this project's"
              + "\nQWP front end on the QuestDB 9.3.4 engine, not through QuestDB 10.");
    }
  }

  private void run(BenchServer server, BenchCase benchCase, List<Result> results) throws Exception {
    for (Shape shape : shapesOf(benchCase)) {
      if (growth) {
        Growth.print(server, benchCase, shape);
      } else {
        results.add(
            cold
                ? ColdStart.run(server, benchCase, shape)
                : Race.run(server, benchCase, shape, quick ? 3 : 5, quick ? 1 : 2));
        save(results);
      }
    }
  }

  /** After each result, so that a long run that is cut short keeps what it has. */
  private void save(List<Result> results) throws IOException {
    if (json != null) {
      Files.writeString(json, Report.json(results).toPrettyString() + "\n");
    }
    if (chart != null) {
      Files.writeString(chart, Chart.svg(Report.json(results)));
    }
  }

  /** The shapes asked for; else the headline ones or, with {@code --wide}, all the others. */
  private List<Shape> shapesOf(BenchCase benchCase) {
    return benchCase.shapes().stream()
        .filter(
            shape ->
                shapes.isEmpty()
                    ? !HEADLINE.contains(benchCase) || Shape.HEADLINE.contains(shape) != wide
                    : shapes.contains(shape))
        .toList();
  }

  static BenchCase caseNamed(String name) {
    return pick(name, ALL, BenchCase::name);
  }

  private static String valueOf(String flag, Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new IllegalArgumentException(flag + " needs a value. " + USAGE);
    }
    return rest.next();
  }

  private static <T> T pick(String name, List<T> choices, Function<T, String> nameOf) {
    return choices.stream()
        .filter(choice -> nameOf.apply(choice).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'%s' is not one of %s. %s"
                        .formatted(name, choices.stream().map(nameOf).toList(), USAGE)));
  }
}
