package io.qwp.client.table.write.internal;

import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.write.internal.ledger.Claim;
import io.qwp.client.table.write.internal.ledger.Database;
import io.qwp.client.table.write.internal.ledger.LedgerEntry;
import io.qwp.client.table.write.internal.ledger.ServerClock;
import io.qwp.client.table.write.internal.ledger.WalPosition;
import io.qwp.client.table.write.internal.ledger.WriterId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * A database of one table and the ledger, on a clock that moves only when it is told to. Each is a
 * list of transactions, so that a restart can lose the last ones.
 */
public final class SimulatedDatabase implements Database {
  public static final Duration IDLE_TIMEOUT = Duration.ofSeconds(20);

  private record Transaction<T>(long micros, T content) {}

  private record LedgerWrite(WriterId writer, LedgerEntry entry) {}

  private record Event(long micros, Runnable action) {}

  private final List<Transaction<List<Map<String, Object>>>> table = new ArrayList<>();
  private final List<Transaction<LedgerWrite>> ledger = new ArrayList<>();
  private final Queue<Event> events = new PriorityQueue<>(Comparator.comparingLong(Event::micros));
  private long micros = 1_000_000_000;
  private long startedMicros = micros;

  /** What the committers are told, which a test can make untrue. */
  public Duration reportedIdleTimeout = IDLE_TIMEOUT;

  public boolean recordsClaims = true;

  public Stream<Map<String, Object>> rows() {
    return table.stream().flatMap(transaction -> transaction.content.stream());
  }

  public void append(List<Map<String, Object>> rows) {
    table.add(new Transaction<>(micros, List.copyOf(rows)));
  }

  public void advance(Duration time) {
    long end = micros + time.toNanos() / 1000;
    while (!events.isEmpty() && events.element().micros <= end) {
      micros = Math.max(micros, events.element().micros);
      events.remove().action.run();
    }
    micros = end;
  }

  /** Runs the action later, unless the server restarts first. */
  void schedule(Duration delay, Runnable action) {
    events.add(new Event(micros + delay.toNanos() / 1000, action));
  }

  void restart(Duration lostOfTable, Duration lostOfLedger) {
    events.clear();
    table.removeIf(transaction -> transaction.micros > micros - lostOfTable.toNanos() / 1000);
    ledger.removeIf(transaction -> transaction.micros > micros - lostOfLedger.toNanos() / 1000);
    micros += 1_000_000;
    startedMicros = micros;
  }

  @Override
  public String id() {
    return "database";
  }

  @Override
  public ServerClock clock() {
    return new ServerClock(micros, startedMicros, 0);
  }

  @Override
  public Optional<Duration> idleTimeout() {
    return Optional.of(reportedIdleTimeout);
  }

  @Override
  public List<LedgerEntry> read(WriterId writer) {
    Map<String, LedgerEntry> entries = new LinkedHashMap<>();
    for (Transaction<LedgerWrite> write : ledger) {
      if (write.content.writer.equals(writer)) {
        entries.put(write.content.entry.committer(), write.content.entry);
      }
    }
    return List.copyOf(entries.values());
  }

  @Override
  public void write(WriterId writer, LedgerEntry entry) {
    LedgerEntry kept =
        recordsClaims ? entry : new LedgerEntry(entry.committer(), Claim.NONE, entry.progress());
    ledger.add(new Transaction<>(micros, new LedgerWrite(writer, kept)));
  }

  @Override
  public List<LedgerEntry> writeThenRead(WriterId writer, LedgerEntry entry) {
    write(writer, entry);
    return read(writer);
  }

  @Override
  public List<WalPosition> positions(List<String> tables) {
    return List.of(new WalPosition(tables.get(0), 1, table.size(), micros));
  }

  @Override
  public OptionalLong survivingTransactions(WalPosition position) {
    return OptionalLong.of(table.stream().filter(t -> t.micros <= position.micros()).count());
  }

  @Override
  public void forEachRowId(
      TableSchema schema,
      LongSummaryStatistics times,
      LongSummaryStatistics ids,
      LongConsumer action) {
    rows()
        .map(row -> (Long) row.get(TableSchema.ROW_ID))
        .filter(id -> id != null && id >= ids.getMin() && id <= ids.getMax())
        .forEach(action::accept);
  }
}
