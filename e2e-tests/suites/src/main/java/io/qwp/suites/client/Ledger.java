package io.qwp.suites.client;

import io.qwp.suites.client.ChaosProducer.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The last step that each transaction reached, and what that allows the table to hold. */
final class Ledger {
  /**
   * What the table holds of a transaction. A replay may repeat rows, so they are counted once.
   *
   * @param wrongSymbols rows whose symbol is not the one that was written
   */
  record Stored(long distinctRows, long wrongSymbols) {}

  private record Entry(Step step, int rows, boolean hasBadRow) {}

  private final Map<Long, Entry> entries = new TreeMap<>();

  /** Takes a line of a producer's output. */
  void record(String line) {
    String[] words = line.split(" ", -1);
    Step step = Step.valueOf(words[0]);
    long transaction = Long.parseLong(words[1]);
    if (transaction >= 0) {
      entries.put(
          transaction,
          new Entry(
              step, Integer.parseInt(words[2]), Integer.parseInt(words[3]) != Batches.NO_BAD_ROW));
    }
  }

  long count(Step lastStep) {
    return entries.values().stream().filter(entry -> entry.step() == lastStep).count();
  }

  long acceptedRows() {
    return entries.values().stream()
        .filter(entry -> entry.step() == Step.ACCEPTED)
        .mapToLong(Entry::rows)
        .sum();
  }

  /**
   * {@code setAside} counts, for each transaction, the rows that are only in the rejected files.
   */
  List<String> faults(Map<Long, Stored> table, Map<Long, Long> setAside) {
    List<String> faults = new ArrayList<>();
    entries.forEach(
        (transaction, entry) -> {
          Stored stored = table.getOrDefault(transaction, new Stored(0, 0));
          // Only a transaction with a bad row may have any set aside.
          long aside = entry.hasBadRow() ? setAside.getOrDefault(transaction, 0L) : 0;
          if (!allows(entry, stored.distinctRows() + aside) || stored.wrongSymbols() > 0) {
            faults.add(
                "transaction %d of %d rows was %s, and the table has %d of them, %d with a wrong symbol"
                    .formatted(
                        transaction,
                        entry.rows(),
                        entry.step(),
                        stored.distinctRows(),
                        stored.wrongSymbols()));
          }
        });
    table.keySet().stream()
        .filter(transaction -> !entries.containsKey(transaction))
        .forEach(transaction -> faults.add("transaction " + transaction + " was never written"));
    return faults;
  }

  private static boolean allows(Entry entry, long storedRows) {
    return switch (entry.step()) {
      case ACCEPTED -> storedRows == entry.rows();
      case COMMITTING -> storedRows == entry.rows() || storedRows == 0;
      default -> storedRows == 0;
    };
  }
}
