package io.qwp.flink.source.lookup;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.jspecify.annotations.Nullable;

/** The synchronous lookup function, which queries for each key on the task thread. */
@Internal
public final class QwpLookupFunction extends LookupFunction {
  private static final long serialVersionUID = 2L;

  private final Lookup lookup;
  private final int maxRetries;
  private transient @Nullable LookupConnection connection;

  public QwpLookupFunction(Lookup lookup, int maxRetries) {
    this.lookup = lookup;
    this.maxRetries = maxRetries;
  }

  @Override
  public void open(FunctionContext context) {
    connection = new LookupConnection(lookup, maxRetries);
    connection.awaitWrites();
  }

  @Override
  public Collection<RowData> lookup(RowData key) {
    return KeyValues.of(key, lookup.keyTypes(), field -> field)
        .map(values -> new Lookup.Request(values, System.nanoTime()))
        .map(request -> Objects.requireNonNull(connection).find(List.of(request)).get(0))
        .orElse(List.of());
  }

  @Override
  public void close() {
    if (connection != null) {
      connection.close();
    }
  }
}
