package io.qwp.suites.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.QwpSender;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.concurrent.TimeUnit;

/** A program whose {@code main} returns after {@code flush()}, and never closes its sender. */
final class ForgetfulProducer {
  private ForgetfulProducer() {}

  /** Takes a connect string, a table and a number of rows. */
  public static void main(String[] args) {
    QwpSender sender = QwpSender.fromConfig(args[0]);
    for (long n = 0; n < Long.parseLong(args[2]); n++) {
      sender.table(args[1]).longColumn("n", n).stringColumn("text", "row " + n).atNow();
    }
    sender.flush();
    System.out.println("flushed");
  }

  /**
   * Runs the program during an outage that ends only after its {@code main} has flushed, and
   * returns the number of its rows that the table then has.
   */
  static long run(QwpServer server, long rows) throws IOException, InterruptedException {
    String table = QwpServer.uniqueTable("forgetful");
    try (FaultProxy proxy = FaultProxy.to(server)) {
      proxy.recordFrames(false);
      proxy.refuse(true);
      String url = proxy.url() + "initial_connect_retry=async;reconnect_max_backoff_millis=100;";
      Process producer =
          ChildJvm.command(64, ForgetfulProducer.class, url, table, Long.toString(rows))
              .redirectError(Redirect.DISCARD)
              .start();
      try (BufferedReader output = producer.inputReader(UTF_8)) {
        output.readLine();
        proxy.heal();
        producer.waitFor(2, TimeUnit.MINUTES);
      } finally {
        producer.destroyForcibly();
      }
    }
    return server.count(table);
  }
}
