package io.qwp.client.table.scan;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices late rows by counting closed ranges again. A range is counted before it is read, so a row
 * that the read missed always shows as growth. Recent ranges are kept apart from the rest, so that
 * old partitions expiring cannot hide one there.
 */
final class Ledger {
  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
  private static final int MAX_RANGES = 3;
  private static final Duration RECENT = Duration.ofMinutes(30);

  private final Relation relation;
  private final TimeColumn time;
  private final RowCounter counter;
  private final TailSettings settings;
  private final ScanListener listener;

  Ledger(Scan scan, RowCounter counter, TailSettings settings, ScanListener listener) {
    this.relation = scan.relation();
    this.time = Tail.timeOf(scan);
    this.counter = counter;
    this.settings = settings;
    this.listener = listener;
  }

  /**
   * Returns the entries as they are now, after adding the newly closed range, if it has a width.
   */
  List<CountedRange> update(List<CountedRange> entries, TimeRange closing) {
    List<CountedRange> updated = new ArrayList<>();
    long late = 0;
    for (CountedRange entry : entries) {
      long rows = counter.count(entry.range());
      late += Math.max(0, rows - entry.rows());
      updated.add(new CountedRange(entry.range(), rows));
    }
    if (!closing.isEmpty()) {
      updated.add(new CountedRange(closing, counter.count(closing)));
      int previous = updated.size() - 2;
      if (previous >= 0 && updated.get(previous).range().width() < time.toUnits(RECENT)) {
        mergeWithNext(updated, previous);
      } else if (updated.size() > MAX_RANGES) {
        mergeWithNext(updated, 0);
      }
    }
    if (late > 0) {
      report(late, closing.from());
    }
    return updated;
  }

  private static void mergeWithNext(List<CountedRange> entries, int index) {
    CountedRange next = entries.remove(index + 1);
    CountedRange entry = entries.get(index);
    entries.set(
        index,
        new CountedRange(entry.range().endingAt(next.range().to()), entry.rows() + next.rows()));
  }

  private void report(long rows, long position) {
    String message =
        "%d late row(s) arrived in %s with timestamps before %s, which the reader has passed. The lateness is %d ms."
            .formatted(rows, relation, time.toInstant(position), settings.lateness().toMillis());
    if (settings.lateRows() == TailSettings.LateRows.FAIL) {
      throw new ScanException(
          message
              + " They are stored, but were not read. Read again from an earlier timestamp with a"
              + " greater lateness, or choose to count late rows instead of failing.");
    }
    LOG.warn("{} They will not be read.", message);
    listener.onLateRows(rows);
  }
}
