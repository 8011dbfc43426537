package io.qwp.flink.source.lookup;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/**
 * Runs lookups over several connections, with one thread for each. Waiting lookups are batched into
 * one query where possible. Flink's async buffer capacity limits how many can wait. Thread-safe.
 */
final class LookupPool implements AutoCloseable {
  /**
   * The smallest batch that starts a query while another is running, because a query's overhead
   * equals that of dozens of keys. It is half of Flink's default buffer capacity, so that two
   * queries can overlap.
   */
  private static final int WORTH_ANOTHER_QUERY = 50;

  private final int maxBatch;
  private final List<LookupConnection> all;
  private final ExecutorService threads;
  private final Deque<LookupConnection> idle;
  private final Queue<Waiting> waiting = new ArrayDeque<>();

  private record Waiting(Lookup.Request request, CompletableFuture<Collection<RowData>> rows) {}

  LookupPool(Lookup lookup, int maxRetries, int connections) {
    this.maxBatch = lookup.maxRequests();
    this.all =
        Stream.generate(() -> new LookupConnection(lookup, maxRetries)).limit(connections).toList();
    this.idle = new ArrayDeque<>(all);
    this.threads =
        Executors.newFixedThreadPool(connections, new ExecutorThreadFactory("qwp-lookup"));
  }

  void awaitWrites() {
    all.get(0).awaitWrites();
  }

  synchronized CompletableFuture<Collection<RowData>> submit(Lookup.Request request) {
    Waiting lookup = new Waiting(request, new CompletableFuture<>());
    waiting.add(lookup);
    dispatch();
    return lookup.rows();
  }

  @Override
  public synchronized void close() {
    idle.clear();
    threads.shutdownNow();
    all.forEach(LookupConnection::close);
  }

  private void dispatch() {
    while (!idle.isEmpty() && waiting.size() >= leastBatch()) {
      List<Waiting> batch = new ArrayList<>();
      while (batch.size() < maxBatch && !waiting.isEmpty()) {
        batch.add(waiting.remove());
      }
      LookupConnection connection = idle.removeFirst();
      threads.execute(() -> answer(connection, batch));
    }
  }

  private int leastBatch() {
    return idle.size() == all.size() ? 1 : Math.min(maxBatch, WORTH_ANOTHER_QUERY);
  }

  private void answer(LookupConnection connection, List<Waiting> batch) {
    try {
      List<List<RowData>> found = connection.find(batch.stream().map(Waiting::request).toList());
      for (int i = 0; i < batch.size(); i++) {
        batch.get(i).rows().complete(found.get(i));
      }
    } catch (RuntimeException e) {
      batch.forEach(failed -> failed.rows().completeExceptionally(e));
    } finally {
      release(connection);
    }
  }

  private synchronized void release(LookupConnection connection) {
    if (!threads.isShutdown()) {
      idle.addFirst(connection);
      dispatch();
    }
  }
}
