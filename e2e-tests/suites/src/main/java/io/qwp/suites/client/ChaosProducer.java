package io.qwp.suites.client;

import io.qwp.client.QwpSender;
import java.io.IOException;
import java.time.Instant;
import java.util.Random;

/**
 * The process that gets killed. It writes seeded transactions and announces each step on its output
 * as {@code <step> <transaction> <rows>}, so that the run knows what it was promised.
 */
final class ChaosProducer {
  static final int TRANSACTIONS = 60;

  /** Row {@code n} has the symbol {@code "s" + (tx + n / ROWS_PER_SYMBOL)}. */
  static final int ROWS_PER_SYMBOL = 16;

  private static final Instant EPOCH = Instant.parse("2026-01-01T00:00:00Z");

  /** The steps, each announced before it starts, except for {@link #ACCEPTED}. */
  enum Step {
    OPENING,
    WRITING,
    ROLLING_BACK,
    COMMITTING,
    ACCEPTED
  }

  private ChaosProducer() {}

  /** Takes a connect string, a table, the first transaction's number and a seed. */
  public static void main(String[] args) throws IOException {
    long first = Long.parseLong(args[2]);
    Random random = new Random(Long.parseLong(args[3]));
    announce(Step.OPENING, -1, 0);
    try (QwpSender sender = QwpSender.fromConfig(args[0])) {
      for (long transaction = first; transaction < first + TRANSACTIONS; transaction++) {
        int rows = 1 + random.nextInt(200);
        announce(Step.WRITING, transaction, rows);
        write(sender, args[1], transaction, rows);
        if (random.nextInt(4) == 0) {
          announce(Step.ROLLING_BACK, transaction, rows);
          sender.rollback();
        } else {
          announce(Step.COMMITTING, transaction, rows);
          sender.flush();
          announce(Step.ACCEPTED, transaction, rows);
        }
      }
      // Waits to be killed, but does not outlive the run.
      System.in.readAllBytes();
    }
  }

  private static void write(QwpSender sender, String table, long transaction, int rows) {
    for (int n = 0; n < rows; n++) {
      sender
          .table(table)
          .symbol("sym", "s" + (transaction + n / ROWS_PER_SYMBOL))
          .longColumn("tx", transaction)
          .longColumn("n", n)
          .at(EPOCH.plusMillis(transaction));
    }
  }

  private static void announce(Step step, long transaction, int rows) {
    System.out.println(step + " " + transaction + " " + rows);
  }
}
