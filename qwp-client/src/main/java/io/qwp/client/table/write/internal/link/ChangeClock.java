package io.qwp.client.table.write.internal.link;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.Scheme;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;

/**
 * Timestamps the changes of a history table. Each change is later than every earlier change to its
 * key, because queries order a history by time alone. Not thread-safe.
 *
 * <p>Keys are spread over many counters. A single counter of microseconds would run ahead of the
 * clock in a fast stream.
 */
public final class ChangeClock<T> {
  private static final int COUNTER_BITS = 12;

  private final ToIntFunction<T> keys;
  private final LongSupplier clockMicros;
  private final long[] lastMicros = new long[1 << COUNTER_BITS];

  /**
   * Creates a clock.
   *
   * @param afterMicros the latest time that an earlier writer may have given to any key
   */
  public ChangeClock(WriteSpec<T> spec, long afterMicros, LongSupplier clockMicros) {
    keys = spec.newKeyHasher();
    this.clockMicros = clockMicros;
    Arrays.fill(lastMicros, afterMicros);
  }

  /** The latest designated timestamp in the spec's table, or 0. Retries during an outage. */
  public static long latestStored(WriteSpec<?> spec) {
    String table = spec.table();
    if (table == null || spec.connection().scheme() == Scheme.UDP) {
      return 0;
    }
    try (RemoteServer server = new RemoteServer(spec)) {
      return new Retry(spec, "read the latest change in table '" + table + "'", server::sleep)
          .get(() -> server.query(client -> latestStored(client, spec, table)), failure -> {});
    }
  }

  private static long latestStored(QwpQueryClient client, WriteSpec<?> spec, String name) {
    Tables tables = new Tables(client);
    Optional<String> time = tables.describe(name).map(TableSchema::timestampColumn);
    if (time.isEmpty()) {
      return 0;
    }
    tables.awaitApplied(name, spec.commitTimeout());
    String sql =
        "SELECT cast(cast(%s AS TIMESTAMP) AS LONG) micros FROM %s LIMIT -1"
            .formatted(Sql.identifier(time.get()), Sql.identifier(name));
    try (QueryResult result = client.query(sql)) {
      return result.toList().stream().mapToLong(row -> row.getLong("micros")).max().orElse(0);
    }
  }

  /** The time of this change, in microseconds since 1970. */
  public long next(T change) {
    int counter = (keys.applyAsInt(change) * 0x9E3779B9) >>> (Integer.SIZE - COUNTER_BITS);
    lastMicros[counter] = Math.max(clockMicros.getAsLong(), lastMicros[counter] + 1);
    return lastMicros[counter];
  }

  /** The latest time that any change has. */
  public long latest() {
    return Arrays.stream(lastMicros).max().orElseThrow();
  }
}
