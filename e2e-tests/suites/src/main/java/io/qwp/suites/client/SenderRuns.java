package io.qwp.suites.client;

import io.qwp.client.QwpSender;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.journal.Journals;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import io.qwp.testkit.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The parts of the chaos run that use one sender at a time in this process. */
final class SenderRuns {
  private SenderRuns() {}

  /** Each sender writes through outages until a bad row ends it, and must hand back the rest. */
  static Report ending(QwpServer server, long seed, int senders) throws InterruptedException {
    String table = Batches.createTable(server);
    Random random = new Random(seed);
    Set<Batches.Id> accepted = new HashSet<>();
    Set<Batches.Id> handedBack = new HashSet<>();
    try (FaultProxy proxy = FaultProxy.to(server);
        Weather ignored = new Weather(proxy, seed)) {
      String url = proxy.url() + "auto_flush_rows=25;reconnect_max_backoff_millis=100;";
      for (long batch = 0; batch < senders; batch++) {
        int rows = 1 + random.nextInt(1000);
        int badRow = random.nextInt(rows);
        try (QwpSender sender = QwpSender.fromConfig(url)) {
          for (int n = 0; n < rows; n++) {
            Batches.writeRow(sender, table, batch, n, n == badRow);
            accepted.add(new Batches.Id(batch, n));
          }
        } catch (FrameRejectedException e) {
          handedBack.addAll(Batches.ids(e.undeliveredRows()));
        }
      }
    }
    Set<Batches.Id> stored = Batches.stored(server, table);
    return new Report(
        "senders that end: %d senders, %d rows accepted, %d handed back"
            .formatted(senders, accepted.size(), handedBack.size()),
        accepted.size(),
        handedBack.size(),
        accepted.stream()
            .filter(id -> !stored.contains(id) && !handedBack.contains(id))
            .map(id -> id + " was neither stored nor handed back")
            .toList());
  }

  /** Flips one bit in each of several journals, which must cost one transaction at most. */
  static Report damage(QwpServer server, Path sfDir, long seed, int journals) throws IOException {
    int transactions = 10;
    int rows = 30;
    String table = Batches.createTable(server);
    Random random = new Random(seed);
    List<String> faults = new ArrayList<>();
    for (int journal = 0; journal < journals; journal++) {
      String keys = "sf_dir=%s;sender_id=%d;sf_durability=memory;".formatted(sfDir, journal);
      try (ScriptedServer down = ScriptedServer.start().refuseWith(503);
          QwpSender sender =
              QwpSender.fromConfig(
                  down.url()
                      + keys
                      + "transaction=strict;auto_flush_rows=12;initial_connect_retry=async;close_flush_timeout_millis=0;")) {
        for (int i = 0; i < transactions; i++) {
          Batches.write(sender, table, (long) journal * transactions + i, rows, Batches.NO_BAD_ROW);
          sender.flush();
        }
      }
      flipABit(sfDir.resolve(journal + "/sf-0000000000000000.sfa"), random);
      Queue<ErrorEvent> losses = new ConcurrentLinkedQueue<>();
      QwpSender.builder(server.url() + keys).onError(losses::add).build().close();
      long missing = (long) (journal + 1) * (transactions - 1) * rows - server.count(table);
      if (missing != 0 || losses.isEmpty()) {
        faults.add(
            "journal %d is %d rows short, and reported %s".formatted(journal, missing, losses));
      }
    }
    int setAside = Journals.readRejected(sfDir).size();
    return new Report(
        "damaged journals: %d journals, %d rows of their broken transactions set aside"
            .formatted(journals, setAside),
        (long) journals * transactions * rows,
        setAside,
        faults);
  }

  /** Runs a program that returns from {@code main} without closing its sender. */
  static Report exit(QwpServer server, long rows) throws IOException, InterruptedException {
    long stored = ForgetfulProducer.run(server, rows);
    return new Report(
        "exit without close: %d rows flushed, %d stored".formatted(rows, stored),
        rows,
        0,
        stored == rows ? List.of() : List.of("the exit lost " + (rows - stored) + " rows"));
  }

  /** The bit is in a record: past the segment's header, and before the zeros that fill the file. */
  private static void flipABit(Path segment, Random random) throws IOException {
    byte[] bytes = Files.readAllBytes(segment);
    int end = bytes.length;
    while (bytes[end - 1] == 0) {
      end--;
    }
    bytes[random.nextInt(24, end)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    Files.write(segment, bytes);
  }
}
