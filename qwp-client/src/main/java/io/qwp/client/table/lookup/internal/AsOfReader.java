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
 * Answers point-in-time probes over one connection, which the caller owns and closes. A call that
 * fails with a retryable error can be repeated. Not thread-safe.
 */
public final class AsOfReader {
  private final AsOfSpec spec;
  private final QwpQueryClient client;
  private final TimeColumn time;

  /**
   * The columns to select: those of the scan, the designated timestamp if it is not among them, and
   * the probe number.
   */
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
   * Waits until the table has passed the probes' times, then finds their rows in as few queries as
   * possible.
   *
   * @param mapper converts rows to values that stay valid after their batch is released. A batch
   *     starts with the scan's columns.
   * @return the matching row for each probe, or null where there is none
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

  /** Encodes a probe, or returns empty if no row can match it. */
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
