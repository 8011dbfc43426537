package io.qwp.server.engine;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The writable side of {@link ServerStats}. Thread-safe. */
public final class Counters implements ServerStats {
  public final AtomicLong rollbackFrames = new AtomicLong();
  public final AtomicLong rejections = new AtomicLong();
  public final AtomicLong pings = new AtomicLong();
  public final AtomicLong ingressConnections = new AtomicLong();
  public final AtomicLong egressConnections = new AtomicLong();
  public final AtomicLong acceptedConnections = new AtomicLong();
  public final AtomicLong queries = new AtomicLong();
  public final AtomicLong activeQueries = new AtomicLong();

  private final Map<String, Table> tables = new ConcurrentHashMap<>();

  /** The counters of one table name. */
  public record Table(AtomicLong uncommittedRows, AtomicLong commits) {}

  public Table table(String name) {
    return tables.computeIfAbsent(
        name.toLowerCase(Locale.ROOT), key -> new Table(new AtomicLong(), new AtomicLong()));
  }

  @Override
  public long uncommittedRows(String table) {
    return table(table).uncommittedRows().get();
  }

  @Override
  public long commits(String table) {
    return table(table).commits().get();
  }

  @Override
  public long rollbackFrames() {
    return rollbackFrames.get();
  }

  @Override
  public long rejections() {
    return rejections.get();
  }

  @Override
  public long pings() {
    return pings.get();
  }

  @Override
  public long ingressConnections() {
    return ingressConnections.get();
  }

  @Override
  public long egressConnections() {
    return egressConnections.get();
  }

  @Override
  public long acceptedConnections() {
    return acceptedConnections.get();
  }

  @Override
  public long queries() {
    return queries.get();
  }

  @Override
  public long activeQueries() {
    return activeQueries.get();
  }
}
