package io.qwp.flink.source.lookup;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.AsyncLookupFunction;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Looks keys up over several connections, with a thread for each. Keys that wait for a thread share
 * one query where they can. Flink bounds how many wait.
 */
@Internal
public final class QwpAsyncLookupFunction extends AsyncLookupFunction {
  private static final long serialVersionUID = 1L;
  private static final int MAX_KEYS_IN_QUERY = 200;

  private final LookupSpec spec;
  private final int connections;
  private transient @Nullable Readers readers;

  private record Lookup(List<Object> key, CompletableFuture<Collection<RowData>> rows) {}

  private record Readers(
      List<KeyReader> all,
      Deque<KeyReader> free,
      BlockingQueue<Lookup> waiting,
      ExecutorService threads) {

    /** There are as many readers as threads, so one is always free. */
    void answer(int maxLookups) {
      List<Lookup> lookups = new ArrayList<>();
      if (waiting.drainTo(lookups, maxLookups) == 0) {
        return;
      }
      KeyReader reader = free.removeFirst();
      try {
        var found = reader.readAll(lookups.stream().map(Lookup::key).toList());
        lookups.forEach(
            lookup -> lookup.rows().complete(found.getOrDefault(lookup.key(), List.of())));
      } catch (RuntimeException e) {
        lookups.forEach(lookup -> lookup.rows().completeExceptionally(e));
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
            new LinkedBlockingQueue<>(),
            Executors.newFixedThreadPool(connections, new ExecutorThreadFactory("qwp-lookup")));
    all.get(0).awaitWrites();
  }

  @Override
  public CompletableFuture<Collection<RowData>> asyncLookup(RowData key) {
    Readers pool = Objects.requireNonNull(readers);
    Optional<List<Object>> values = spec.keyOf(key);
    if (values.isEmpty()) {
      return CompletableFuture.completedFuture(List.of());
    }
    Lookup lookup = new Lookup(values.orElseThrow(), new CompletableFuture<>());
    pool.waiting().add(lookup);
    pool.threads().execute(() -> pool.answer(spec.canShareQueries() ? MAX_KEYS_IN_QUERY : 1));
    return lookup.rows();
  }

  @Override
  public void close() {
    if (readers != null) {
      readers.threads().shutdownNow();
      readers.all().forEach(KeyReader::close);
    }
  }
}
