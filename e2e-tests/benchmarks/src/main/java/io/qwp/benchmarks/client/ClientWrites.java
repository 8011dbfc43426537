package io.qwp.benchmarks.client;

import io.questdb.client.Sender;
import io.questdb.client.cutlass.line.LineUdpSender;
import io.qwp.benchmarks.BenchCase;
import io.qwp.benchmarks.BenchCase.Kind;
import io.qwp.benchmarks.Contender;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import io.qwp.client.QwpSender;
import io.qwp.server.Directories;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;

/** One thread fills a table, in batches of 75,000 rows wherever batches are counted. */
public final class ClientWrites {
  public static final int BATCH_ROWS = 75_000;

  private static final int TINY_BATCH_ROWS = 10;
  private static final int DATAGRAM_BYTES = 1400;
  private static final int LOOPBACK = 0x7F000001;
  private static final String BATCHES = "auto_flush_rows=" + BATCH_ROWS + ";";

  public static final BenchCase CASE =
      new BenchCase(
          "client-write",
          Kind.WRITE,
          Shape.GENERATED,
          6_000_000,
          1_600_000,
          Contender.ours(trial -> write(trial, BATCHES, QwpRows::compiled)),
          List.of(
              new Contender("ILP/TCP", trial -> ilp(trial, trial.server().ilpTcp())),
              new Contender("ILP/HTTP", trial -> ilp(trial, ilpHttp(trial)))));

  public static final List<BenchCase> VARIANTS =
      List.of(
          CASE.variant("fluent", trial -> write(trial, BATCHES, QwpRows::fluent)),
          CASE.variant("defaults", trial -> write(trial, "", QwpRows::fluent)),
          CASE.overTls(),
          CASE.variant("journal-append", trial -> journal(trial, "append")),
          CASE.variant("journal-periodic", trial -> journal(trial, "periodic")),
          CASE.variant("journal-memory", trial -> journal(trial, "memory")),
          BenchCase.ofTrades(
              "client-write-tiny",
              Kind.WRITE,
              60_000,
              ClientWrites::tinyBatches,
              new Contender(
                  "ILP/HTTP", trial -> ilp(trial, trial.server().ilpHttp(TINY_BATCH_ROWS)))),
          BenchCase.ofTrades(
              "client-write-udp",
              Kind.SEND,
              3_000_000,
              ClientWrites::udp,
              new Contender("ILP/UDP", ClientWrites::ilpUdp)));

  private ClientWrites() {}

  /** ILP's buffer cannot hold a whole batch of the widest rows. */
  public static String ilpHttp(Trial trial) {
    return trial.server().ilpHttp(trial.shape() == Shape.WIDE ? BATCH_ROWS / 10 : BATCH_ROWS);
  }

  private static void write(
      Trial trial, String settings, BiFunction<QwpSender, Trial, LongConsumer> api) {
    trial.createTables();
    try (QwpSender sender = QwpSender.fromConfig(trial.server().qwp() + settings)) {
      writeAll(trial, api.apply(sender, trial));
    }
  }

  private static void writeAll(Trial trial, LongConsumer writer) {
    trial.start();
    for (long row = 0; row < trial.rows(); row++) {
      writer.accept(row);
    }
  }

  private static void journal(Trial trial, String durability) throws IOException {
    Path directory = Files.createTempDirectory("qwp-journal");
    try {
      String settings = "sf_dir=%s;sf_durability=%s;".formatted(directory, durability);
      write(trial, BATCHES + settings, QwpRows::compiled);
    } finally {
      Directories.delete(directory);
    }
  }

  /** Each batch is acknowledged before the next begins, which ILP can do only over HTTP. */
  private static void tinyBatches(Trial trial) {
    write(
        trial,
        "flush_wait=ack;",
        (sender, unused) ->
            QwpRows.fluent(sender, trial)
                .andThen(
                    row -> {
                      if ((row + 1) % TINY_BATCH_ROWS == 0) {
                        sender.flush();
                      }
                    }));
  }

  private static void udp(Trial trial) throws IOException {
    try (DatagramSocket unread = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        QwpSender sender =
            QwpSender.fromConfig("udp::addr=127.0.0.1:" + unread.getLocalPort() + ";")) {
      writeAll(trial, QwpRows.fluent(sender, trial));
    }
  }

  private static void ilpUdp(Trial trial) throws IOException {
    try (DatagramSocket unread = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        Sender sender =
            new LineUdpSender(LOOPBACK, LOOPBACK, unread.getLocalPort(), DATAGRAM_BYTES, 0)) {
      writeAll(trial, new IlpRows(sender, trial));
      sender.flush();
    }
  }

  private static void ilp(Trial trial, String connectString) {
    trial.createTables();
    try (Sender sender = Sender.fromConfig(connectString)) {
      writeAll(trial, new IlpRows(sender, trial));
      sender.flush();
    }
  }
}
