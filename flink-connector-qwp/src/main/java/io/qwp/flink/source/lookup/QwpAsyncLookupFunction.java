package io.qwp.flink.source.lookup;

import io.qwp.client.egress.Query;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.AsyncLookupFunction;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/** Looks keys up over several connections, with a thread for each. Flink bounds how many wait. */
@Internal
public final class QwpAsyncLookupFunction extends AsyncLookupFunction {
  private static final long serialVersionUID = 1L;

  private final LookupSpec spec;
  private final int connections;
  private transient @Nullable Readers readers;

  private record Readers(List<KeyReader> all, Deque<KeyReader> free, ExecutorService threads) {
    /** There are as many readers as threads, so one is always free. */
    Collection<RowData> read(Query query) {
      KeyReader reader = free.removeFirst();
      try {
        return reader.read(query);
      } finally {
        free.addFirst(reader);
      }
    }
  }

  public QwpAsyncLookupFunction(LookupSpec spec, int connections) {
    this.spec = spec;
    this.connections = connections;
  }

  @Override
  public void open(FunctionContext context) {
    List<KeyReader> all = Stream.generate(() -> new KeyReader(spec)).limit(connections).toList();
    readers =
        new Readers(
            all,
            new ConcurrentLinkedDeque<>(all),
            Executors.newFixedThreadPool(connections, new ExecutorThreadFactory("qwp-lookup")));
    all.get(0).awaitWrites();
  }

  @Override
  public CompletableFuture<Collection<RowData>> asyncLookup(RowData key) {
    Readers pool = Objects.requireNonNull(readers);
    // The key may be reused after this call, so the query is made here.
    return spec.query(key)
        .map(query -> CompletableFuture.supplyAsync(() -> pool.read(query), pool.threads()))
        .orElseGet(() -> CompletableFuture.completedFuture(List.of()));
  }

  @Override
  public void close() {
    if (readers != null) {
      readers.threads().shutdownNow();
      readers.all().forEach(KeyReader::close);
    }
  }
}
