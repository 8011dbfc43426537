package io.qwp.flink.source.lookup;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.scan.AppliedWrites;
import io.qwp.client.transport.Backoff;
import io.qwp.flink.source.mapper.RowDataMapper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;

/** Runs lookups over one connection, one at a time. Any thread may close it. */
final class KeyReader implements AutoCloseable {
  private final LookupSpec spec;
  private final QwpQueryClient client;
  private final RowDataMapper mapper;
  private final RowDataSerializer serializer;

  KeyReader(LookupSpec spec) {
    this.spec = spec;
    this.client = spec.read().newClient();
    this.mapper = new RowDataMapper(spec.read().scan(), spec.type());
    this.serializer = new RowDataSerializer(spec.type());
  }

  /** Lets the first lookups see a table that was filled just before the job began. */
  void awaitWrites() {
    AppliedWrites.await(client, spec.read().scan().relation());
  }

  List<RowData> read(List<Object> key) {
    return spec.query(key).map(this::run).orElse(List.of());
  }

  /** The rows of keys that can share a query. A key with none is left out. */
  Map<List<Object>, List<RowData>> readAll(List<List<Object>> keys) {
    if (keys.size() == 1) {
      return Map.of(keys.get(0), read(keys.get(0)));
    }
    Map<List<Object>, List<RowData>> found = new HashMap<>();
    for (RowData row : spec.sharedQuery(keys).map(this::run).orElse(List.of())) {
      spec.sharedKeyOf(row)
          .ifPresent(key -> found.computeIfAbsent(key, unused -> new ArrayList<>()).add(row));
    }
    return found;
  }

  private List<RowData> run(Query query) {
    Backoff backoff = new Backoff(200, 5_000, 0, 0);
    for (int retries = 0; ; retries++) {
      try {
        return readOnce(query);
      } catch (QwpException e) {
        if (!e.isRetryable() || retries >= spec.maxRetries()) {
          throw e;
        }
        backoff.pause();
      }
    }
  }

  /** The rows are copies, since a cache keeps them. */
  private List<RowData> readOnce(Query query) {
    List<RowData> rows = new ArrayList<>();
    try (QueryResult result = client.query(query.withoutFailover())) {
      spec.read().scan().checkResult(result.columns());
      result.forEachBatch(
          batch -> {
            IntFunction<RowData> views = mapper.forBatch(batch);
            for (int row = 0; row < batch.rowCount(); row++) {
              rows.add(serializer.copy(views.apply(row)));
            }
          });
    }
    return rows;
  }

  @Override
  public void close() {
    client.close();
  }
}
