package io.qwp.benchmarks;

import io.qwp.benchmarks.beam.BeamCases;
import io.qwp.benchmarks.client.ClientReads;
import io.qwp.benchmarks.client.ClientWrites;
import io.qwp.benchmarks.flink.FlinkCases;
import io.qwp.examples.Failures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures each case beside its peers. Runs go to standard error, and the table to the output. */
public final class Bench {
  private static final String USAGE =
      "Usage: ./dev bench [--quick] [--json FILE] [--chart FILE] [--shape NAME] [CASE ...]";

  private static final List<BenchCase> HEADLINE =
      List.of(
          FlinkCases.SINK,
          FlinkCases.SOURCE,
          BeamCases.WRITE,
          BeamCases.READ,
          ClientWrites.CASE,
          ClientReads.CASE);

  private static final List<BenchCase> ALL =
      Stream.concat(HEADLINE.stream(), Stream.of(FlinkCases.GUARANTEE)).toList();

  private final List<BenchCase> cases = new ArrayList<>();
  private final List<Shape> shapes = new ArrayList<>();
  private boolean quick;
  private @Nullable Path json;
  private @Nullable Path chart;

  private Bench(List<String> args) {
    for (Iterator<String> rest = args.iterator(); rest.hasNext(); ) {
      String arg = rest.next();
      switch (arg) {
        case "--quick" -> quick = true;
        case "--json" -> json = Path.of(valueOf(arg, rest));
        case "--chart" -> chart = Path.of(valueOf(arg, rest));
        case "--shape" ->
            shapes.add(pick(valueOf(arg, rest), List.of(Shape.values()), Shape::toString));
        default -> cases.add(pick(arg, ALL, BenchCase::name));
      }
    }
  }

  public static void main(String[] args) {
    try {
      new Bench(List.of(args)).run();
      System.exit(0);
    } catch (Exception e) {
      System.err.println(Failures.causeChain(e));
      System.exit(1);
    }
  }

  private void run() throws Exception {
    List<Result> results = new ArrayList<>();
    try (BenchServer server = new BenchServer()) {
      for (BenchCase benchCase : cases.isEmpty() ? HEADLINE : cases) {
        for (Shape shape : shapes.isEmpty() ? Shape.HEADLINE : shapes) {
          results.add(new Race(server, benchCase, shape).run(quick ? 3 : 5, quick ? 1 : 2));
        }
      }
    }
    System.out.print(Report.table(results));
    System.out.println(
        "\nCPU is per row; the server's is ours / the peer's. Our rows pass through this project's"
            + "\nQWP front end on the QuestDB 9.3.4 engine, not through QuestDB 10.");
    if (json != null) {
      Files.writeString(json, Report.json(results).toPrettyString() + "\n");
    }
    if (chart != null) {
      Files.writeString(chart, Chart.svg(Report.json(results)));
    }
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
