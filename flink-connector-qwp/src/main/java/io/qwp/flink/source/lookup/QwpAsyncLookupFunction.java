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
  private static final long serialVersionUID = 2L;

  private final Lookup lookup;
  private final int maxRetries;
  private final int connections;
  private transient @Nullable Pool pool;

  private record Waiting(Lookup.Request request, CompletableFuture<Collection<RowData>> rows) {}

  private record Pool(
      List<LookupConnection> all,
      Deque<LookupConnection> free,
      BlockingQueue<Waiting> waiting,
      ExecutorService threads) {

    /** There are as many connections as threads, so one is always free. */
    void answer(int maxRequests) {
      List<Waiting> batch = new ArrayList<>();
      if (waiting.drainTo(batch, maxRequests) == 0) {
        return;
      }
      LookupConnection connection = free.removeFirst();
      try {
        List<List<RowData>> found = connection.find(batch.stream().map(Waiting::request).toList());
        for (int i = 0; i < batch.size(); i++) {
          batch.get(i).rows().complete(found.get(i));
        }
      } catch (RuntimeException e) {
        batch.forEach(failed -> failed.rows().completeExceptionally(e));
      } finally {
        free.addFirst(connection);
      }
    }
  }

  public QwpAsyncLookupFunction(Lookup lookup, int maxRetries, int connections) {
    this.lookup = lookup;
    this.maxRetries = maxRetries;
    this.connections = connections;
  }

  @Override
  public void open(FunctionContext context) {
    List<LookupConnection> all =
        Stream.generate(() -> new LookupConnection(lookup, maxRetries)).limit(connections).toList();
    pool =
        new Pool(
            all,
            new ConcurrentLinkedDeque<>(all),
            new LinkedBlockingQueue<>(),
            Executors.newFixedThreadPool(connections, new ExecutorThreadFactory("qwp-lookup")));
    all.get(0).awaitWrites();
  }

  @Override
  public CompletableFuture<Collection<RowData>> asyncLookup(RowData key) {
    Pool open = Objects.requireNonNull(pool);
    Optional<List<Object>> values = KeyValues.of(key, lookup.keyTypes(), field -> field);
    if (values.isEmpty()) {
      return CompletableFuture.completedFuture(List.of());
    }
    Waiting waiting =
        new Waiting(
            new Lookup.Request(values.orElseThrow(), System.nanoTime()), new CompletableFuture<>());
    open.waiting().add(waiting);
    open.threads().execute(() -> open.answer(lookup.maxRequests()));
    return waiting.rows();
  }

  @Override
  public void close() {
    if (pool != null) {
      pool.threads().shutdownNow();
      pool.all().forEach(LookupConnection::close);
    }
  }
}
