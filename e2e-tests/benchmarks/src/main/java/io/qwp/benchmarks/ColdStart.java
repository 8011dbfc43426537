package io.qwp.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.qwp.benchmarks.flink.FlinkJobs;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Times a case's first run in a new JVM, where nothing is compiled yet, against a warm server. */
public final class ColdStart {
  private static final ObjectMapper JSON = new ObjectMapper();

  record Request(BenchServer.Ports server, String benchCase, Shape shape, boolean ours) {}

  private ColdStart() {}

  static Result run(BenchServer server, BenchCase benchCase, Shape shape) throws Exception {
    if (benchCase.kind() != BenchCase.Kind.WRITE) {
      throw new IllegalArgumentException("--cold takes only cases that write.");
    }
    Contender peer = benchCase.peers().get(0);
    try (Runs runs = new Runs(server, benchCase, shape)) {
      runs.measure(benchCase.ours(), benchCase.rows(shape) / 2);
      runs.measure(peer, benchCase.rows(shape) / 2);
    }
    Speed ours = inNewJvm(new Request(server.ports(), benchCase.name(), shape, true));
    Speed theirs = inNewJvm(new Request(server.ports(), benchCase.name(), shape, false));
    return Result.againstFastest(
        benchCase.name() + ", cold",
        shape,
        benchCase.rows(shape),
        ours,
        Map.of(peer.name(), theirs));
  }

  private static Speed inNewJvm(Request request) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(ColdStart.class.getName(), JSON.writeValueAsString(request)));
    Process process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    return JSON.readValue(process.getInputStream(), Speed.class);
  }

  /** Takes a request as JSON, and prints the speed as JSON. */
  public static void main(String[] args) throws Exception {
    Request request = JSON.readValue(args[0], Request.class);
    BenchCase benchCase = Bench.caseNamed(request.benchCase());
    Contender contender = request.ours() ? benchCase.ours() : benchCase.peers().get(0);
    try (Runs runs = new Runs(new BenchServer(request.server()), benchCase, request.shape())) {
      System.out.println(
          JSON.writeValueAsString(runs.measure(contender, benchCase.rows(request.shape()))));
    }
    FlinkJobs.stopCluster();
    System.exit(0);
  }
}
