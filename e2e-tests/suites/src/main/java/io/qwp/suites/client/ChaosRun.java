package io.qwp.suites.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.qwp.client.QwpSender;
import io.qwp.client.journal.Journals;
import io.qwp.suites.client.ChaosProducer.Step;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Kills one producer after another on the same journal, delivers what is left, and compares the
 * table with what the producers were promised. About half of them run during an outage, so that
 * frames pile up over several crashes.
 */
final class ChaosRun {
  private static final List<String> DURABILITIES = List.of("append", "periodic", "memory");
  private static final int KILLED = 128 + 9;

  private final QwpServer server;
  private final Path directory;
  private final Random random;
  private final String table;
  private final Ledger ledger = new Ledger();
  private final List<String> faults = new ArrayList<>();

  /** The journal and the producers' log go in {@code directory}. */
  ChaosRun(QwpServer server, Path directory, long seed) {
    this.server = server;
    this.directory = directory;
    this.random = new Random(seed);
    this.table = Batches.createTable(server);
  }

  Report run(int kills) throws IOException, InterruptedException {
    try (FaultProxy proxy = FaultProxy.to(server)) {
      proxy.recordFrames(false);
      for (int kill = 0; kill < kills; kill++) {
        proxy.refuse(random.nextBoolean());
        startAndKill(kill, proxy.url());
      }
    }
    QwpSender.fromConfig(server.url() + journalKeys()).close();

    Set<Batches.Id> setAside = new HashSet<>(Batches.ids(Journals.readRejected(directory)));
    setAside.removeAll(Batches.stored(server, table));
    faults.addAll(
        ledger.faults(
            readTable(),
            setAside.stream()
                .collect(Collectors.groupingBy(Batches.Id::batch, Collectors.counting()))));
    try (Stream<Path> slots = Files.list(directory)) {
      slots
          .filter(slot -> slot.toString().contains(".unreplayable-"))
          .forEach(slot -> faults.add("a kill corrupted the journal, which is now in " + slot));
    }
    String summary =
        "killed producers: %d kills, %d transactions accepted (%d rows), %d rolled back, %d unfinished, %d killed in their commit, %d rows set aside"
            .formatted(
                kills,
                ledger.count(Step.ACCEPTED),
                ledger.acceptedRows(),
                ledger.count(Step.ROLLING_BACK),
                ledger.count(Step.WRITING),
                ledger.count(Step.COMMITTING),
                setAside.size());
    return new Report(summary, ledger.acceptedRows(), setAside.size(), List.copyOf(faults));
  }

  private void startAndKill(int kill, String url) throws IOException, InterruptedException {
    String config =
        "%s%sinitial_connect_retry=async;close_flush_timeout_millis=0;auto_flush_rows=25;transaction=%s;sf_durability=%s;"
            .formatted(
                url,
                journalKeys(),
                random.nextBoolean() ? "strict" : "on",
                DURABILITIES.get(random.nextInt(DURABILITIES.size())));
    // One kill in eight is aimed at the start, where the journal is recovered.
    boolean early = random.nextInt(8) == 0;
    int steps = early ? 1 : 2 + random.nextInt(ChaosProducer.TRANSACTIONS);
    long delayNanos = random.nextLong(early ? 400_000_000 : 1_500_000);
    Path log = directory.resolve("producers.log");
    String firstTransaction = Long.toString((long) kill * ChaosProducer.TRANSACTIONS);

    Process producer =
        ChildJvm.command(
                64,
                ChaosProducer.class,
                config,
                table,
                firstTransaction,
                Long.toString(random.nextLong()))
            .redirectError(Redirect.appendTo(log.toFile()))
            .start();
    // Unlike the process, its handle leaves the last lines readable.
    ProcessHandle handle = producer.toHandle();
    CompletableFuture.delayedExecutor(2, MINUTES).execute(handle::destroyForcibly);
    try (BufferedReader output = producer.inputReader(UTF_8)) {
      for (String line; (line = output.readLine()) != null; ) {
        ledger.record(line);
        if (--steps == 0) {
          LockSupport.parkNanos(delayNanos);
          handle.destroyForcibly();
        }
      }
    } finally {
      handle.destroyForcibly();
    }
    if (producer.waitFor() != KILLED || steps > 0) {
      faults.add("producer %d failed or hung before it was killed; see %s".formatted(kill, log));
    }
  }

  private String journalKeys() {
    return "sf_dir=" + directory + ";sf_max_segment_bytes=16k;";
  }

  private Map<Long, Ledger.Stored> readTable() {
    String sql =
        "SELECT tx, count_distinct(n), sum(CASE WHEN sym::string = concat('s', tx + n / %d) THEN 0 ELSE 1 END) FROM %s"
            .formatted(Batches.ROWS_PER_SYMBOL, table);
    Map<Long, Ledger.Stored> stored = new HashMap<>();
    for (List<Object> row : server.rows(table, sql)) {
      stored.put((Long) row.get(0), new Ledger.Stored((Long) row.get(1), (Long) row.get(2)));
    }
    return stored;
  }
}
