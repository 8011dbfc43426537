package io.qwp.suites.client;

import io.qwp.client.QwpSender;
import io.qwp.client.error.RowsSetAsideException;
import io.qwp.client.error.SenderException;
import java.io.IOException;
import java.util.Random;

/**
 * The process that gets killed. It writes seeded transactions and prints each step as {@code <step>
 * <transaction> <rows> <bad row>}, so that the run knows which rows were accepted.
 */
final class ChaosProducer {
  static final int TRANSACTIONS = 60;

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
    announce(Step.OPENING, -1, 0, Batches.NO_BAD_ROW);
    QwpSender sender = QwpSender.fromConfig(args[0]);
    for (long transaction = first; transaction < first + TRANSACTIONS; transaction++) {
      int rows = 1 + random.nextInt(200);
      int badRow = Batches.chooseBadRow(random, rows, 10);
      announce(Step.WRITING, transaction, rows, badRow);
      try {
        Batches.write(sender, args[1], transaction, rows, badRow);
      } catch (SenderException e) {
        if (e.reason() != SenderException.Reason.TRANSACTION_ABORTED) {
          throw e;
        }
        // The server lacks rollback, so the last rollback closed the sender.
        sender = reopen(sender, args[0]);
        Batches.write(sender, args[1], transaction, rows, badRow);
      }
      if (random.nextInt(4) == 0) {
        announce(Step.ROLLING_BACK, transaction, rows, badRow);
        sender.rollback();
      } else {
        announce(Step.COMMITTING, transaction, rows, badRow);
        sender.flush();
        announce(Step.ACCEPTED, transaction, rows, badRow);
      }
    }
    // Waits to be killed, but does not outlive the run.
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }

  private static QwpSender reopen(QwpSender ended, String url) {
    try {
      ended.close();
    } catch (RowsSetAsideException expected) {
      // The run finds the rows on the disk.
    }
    return QwpSender.fromConfig(url);
  }

  private static void announce(Step step, long transaction, int rows, int badRow) {
    System.out.println(step + " " + transaction + " " + rows + " " + badRow);
  }
}
