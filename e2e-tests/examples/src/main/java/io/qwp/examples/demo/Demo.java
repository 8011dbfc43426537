package io.qwp.examples.demo;

import io.qwp.examples.Failures;
import io.qwp.examples.TextFiles;
import io.qwp.testkit.QwpServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Writes trades through a job that fails once, reads them back, and compares every value. */
public final class Demo {
  private static final String USAGE = "Usage: ./dev demo [FILE.csv] [--beam] [--keep]";

  private final QwpServer server;
  private final DemoPipeline pipeline;
  private final String table;

  Demo(QwpServer server, DemoPipeline pipeline, String table) {
    this.server = server;
    this.pipeline = pipeline;
    this.table = table;
  }

  public static void main(String[] args) {
    try {
      exit(runCommand(new ArrayList<>(List.of(args))) ? 0 : 1);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      exit(2);
    } catch (Exception e) {
      System.err.println(Failures.causeChain(e));
      exit(1);
    }
  }

  /** Exits without QuestDB's shutdown messages, which would bury the result. */
  private static void exit(int status) {
    System.out.close();
    System.err.close();
    System.exit(status);
  }

  private static boolean runCommand(List<String> args) throws Exception {
    DemoPipeline pipeline = args.remove("--beam") ? new BeamPipeline() : new FlinkPipeline();
    boolean keep = args.remove("--keep");
    if (args.size() > 1 || args.stream().anyMatch(arg -> arg.startsWith("-"))) {
      throw new IllegalArgumentException("Cannot use " + args + ". " + USAGE);
    }
    List<Trade> trades =
        args.isEmpty()
            ? new GeneratedTrades(pipeline.generatedRows())
            : TradesCsv.parse(TextFiles.read(Path.of(args.get(0))));
    QwpServer server = QwpServer.shared();
    System.out.println(
        "Embedded server (QuestDB 9.3.4 behind our QWP front end) on " + server.address());
    boolean exact = new Demo(server, pipeline, "trades").run(trades).isExact();
    if (keep) {
      System.out.println(
          "The web console is at http://" + server.address() + " until you press Ctrl-C.");
      Thread.currentThread().join();
    }
    return exact;
  }

  Comparison run(List<Trade> trades) throws Exception {
    System.out.printf(
        "Writing %,d trades through %s, exactly once%n", trades.size(), pipeline.name());
    Ledger.reset();
    writeShowingProgress(trades);
    long stored = server.count(table);
    double writeSeconds = Ledger.secondsSinceFirstRow();

    System.out.println("Reading them back through " + pipeline.name());
    Ledger.reset();
    pipeline.read(server.url(), table);
    double readSeconds = Ledger.secondsSinceFirstRow();
    long[] read = Ledger.readFingerprints();
    Comparison result =
        Comparison.of(trades.stream().mapToLong(Trade::fingerprint).toArray(), read);

    System.out.printf("%nrows in     %,12d%n", trades.size());
    System.out.printf(
        "stored      %,12d  %,12.0f rows/s, failure included%n", stored, stored / writeSeconds);
    System.out.printf(
        "read        %,12d  %,12.0f rows/s%n", read.length, read.length / readSeconds);
    System.out.printf("duplicates  %,12d%n", result.duplicates());
    System.out.printf("missing     %,12d%n", result.missing());
    System.out.printf("altered     %,12d%n%n", result.altered());
    System.out.println(
        result.isExact()
            ? "Every row came back once, with every value equal."
            : "The rows differ.");
    return result;
  }

  private void writeShowingProgress(List<Trade> trades)
      throws InterruptedException, ExecutionException {
    FutureTask<Boolean> job =
        new FutureTask<>(
            () -> {
              pipeline.write(trades, server.url(), table);
              return true;
            });
    new Thread(job, "demo-write").start();
    while (true) {
      try {
        job.get(1, TimeUnit.SECONDS);
        return;
      } catch (TimeoutException stillRunning) {
        if (Ledger.position() > 0 && server.tableExists(table)) {
          long visible = server.queryLong("SELECT count() FROM " + table);
          System.out.printf("  sent %,12d   visible %,12d%n", Ledger.position(), visible);
        }
      }
    }
  }
}
