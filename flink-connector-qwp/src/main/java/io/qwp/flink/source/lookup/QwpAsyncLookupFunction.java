package io.qwp.flink.source.lookup;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.AsyncLookupFunction;
import org.apache.flink.table.functions.FunctionContext;
import org.jspecify.annotations.Nullable;

/** The asynchronous lookup function, which runs its lookups on a {@link LookupPool}. */
@Internal
public final class QwpAsyncLookupFunction extends AsyncLookupFunction {
  private static final long serialVersionUID = 2L;

  private final Lookup lookup;
  private final int maxRetries;
  private final int connections;
  private transient @Nullable LookupPool pool;

  public QwpAsyncLookupFunction(Lookup lookup, int maxRetries, int connections) {
    this.lookup = lookup;
    this.maxRetries = maxRetries;
    this.connections = connections;
  }

  @Override
  public void open(FunctionContext context) {
    pool = new LookupPool(lookup, maxRetries, connections);
    pool.awaitWrites();
  }

  @Override
  public CompletableFuture<Collection<RowData>> asyncLookup(RowData key) {
    return KeyValues.of(key, lookup.keyTypes(), field -> field)
        .map(values -> new Lookup.Request(values, System.nanoTime()))
        .map(Objects.requireNonNull(pool)::submit)
        .orElseGet(() -> CompletableFuture.completedFuture(List.of()));
  }

  @Override
  public void close() {
    if (pool != null) {
      pool.close();
    }
  }
}
