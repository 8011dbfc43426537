package io.qwp.client.table.lookup.internal;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.lookup.internal.AsOfJoin.Encoded;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.schema.Column;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Answers probes over one connection, which stays the caller's to close. Not thread-safe. After a
 * retryable failure, a call may simply be repeated.
 */
public final class AsOfReader {
  private final AsOfSpec spec;
  private final QwpQueryClient client;
  private final TimeColumn time;

  /** The scan's columns, the designated timestamp if they lack it, and the probe's number. */
  private final List<String> columns;

  private @Nullable Scan join;

  public AsOfReader(AsOfSpec spec, QwpQueryClient client) {
    this.spec = spec;
    this.client = client;
    this.time = spec.time();
    this.columns = new ArrayList<>(spec.scan().columns().stream().map(Column::name).toList());
    if (!columns.contains(time.name())) {
      columns.add(time.name());
    }
    columns.add(AsOfJoin.PROBE);
  }

  /**
   * Waits for the table to pass the probes, and finds their rows with as few queries as it can.
   *
   * @param mapper makes values that outlive a batch, which starts with the scan's columns
   * @return for each probe its row, or null if it has none
   */
  public <R> List<@Nullable R> find(
      List<Probe> probes, Function<ResultBatch, IntFunction<R>> mapper) {
    List<Encoded> sent = new ArrayList<>();
    for (int i = 0; i < probes.size(); i++) {
      encode(i, probes.get(i)).ifPresent(sent::add);
    }
    sent.sort(Comparator.comparingLong(Encoded::time));
    spec.progress().await(client, sent.stream().map(p -> probes.get(p.position())).toList());
    List<@Nullable R> rows = new ArrayList<>(Collections.nCopies(probes.size(), null));
    for (int from = 0; from < sent.size(); from += AsOfJoin.MAX_PROBES) {
      List<Encoded> part = sent.subList(from, Math.min(sent.size(), from + AsOfJoin.MAX_PROBES));
      Scan scan = joinWith(AsOfJoin.binds(part));
      try (QueryResult result = client.query(scan.query(TimeRange.ALL))) {
        spec.scan().checkResult(result.columns());
        result.forEachBatch(
            batch -> {
              IntFunction<R> values = mapper.apply(batch);
              ColumnView numbers = batch.column(columns.size() - 1);
              ColumnView times = batch.column(columns.indexOf(time.name()));
              for (int row = 0; row < batch.rowCount(); row++) {
                int position = part.get((int) numbers.getLong(row) - 1).position();
                if (isRecentEnough(times.getLong(row), probes.get(position))) {
                  rows.set(position, values.apply(row));
                }
              }
            });
      }
    }
    return rows;
  }

  /** Empty if no row can match. */
  private Optional<Encoded> encode(int position, Probe probe) {
    List<String> key = new ArrayList<>();
    for (int i = 0; i < spec.keys().size(); i++) {
      spec.keys().get(i).text(probe.key().get(i)).ifPresent(key::add);
    }
    if (key.size() < spec.keys().size() || probe.time().isBefore(Instant.EPOCH)) {
      return Optional.empty();
    }
    long end = time.between(null, probe.time().plusNanos(1)).to();
    return Optional.of(new Encoded(position, end - 1, key));
  }

  private Scan joinWith(List<Object> binds) {
    if (join == null) {
      join =
          Scan.of(Relation.ofQuery(client, AsOfJoin.sql(spec), columns, null, binds))
              .select(columns);
    }
    return join.over(join.relation().withBinds(binds));
  }

  private boolean isRecentEnough(long found, Probe probe) {
    Duration tolerance = spec.tolerance();
    return tolerance == null
        || Duration.between(time.toInstant(found), probe.time()).compareTo(tolerance) <= 0;
  }
}
