package io.qwp.benchmarks;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.ColumnTypeList;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.BundleWriter;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Measures the cost of committing a few changes as a table grows: for a current-state table, which
 * QuestDB rewrites, and for a history, to which it appends.
 */
final class CurrentStateCost {
  private static final int CHANGES = 1000;
  private static final int COMMITS = 5;

  private record Customers() implements RowSerializer<Long> {
    @Override
    public List<Column> fields() {
      return ColumnTypeList.parse("id LONG, name VARCHAR, balance DOUBLE, orders LONG");
    }

    @Override
    public void serialize(Long id, RowWriter row) {
      row.putLong(0, id);
      row.putString(1, "customer " + id);
      row.putDouble(2, (double) System.nanoTime());
      row.putLong(3, id % 100);
    }
  }

  /** The time until queries see a commit, and the server's CPU for it. */
  private record Cost(double millis, double cpuMillis) {}

  private CurrentStateCost() {}

  static void print() {
    try (BenchServer server = new BenchServer()) {
      // Warms both sides up.
      measure(server, 100_000, true);
      System.out.println(
          "| Keys | One row for each key | Its server CPU | History |\n|---|---|---|---|");
      for (int keys = 10_000; keys <= 10_000_000; keys *= 10) {
        Cost state = measure(server, keys, true);
        System.out.printf(
            Locale.ROOT,
            "| %,d | %,.0f ms | %,.0f ms | %,.0f ms |%n",
            keys,
            state.millis(),
            state.cpuMillis(),
            measure(server, keys, false).millis());
      }
    }
  }

  private static Cost measure(BenchServer server, int keys, boolean keyed) {
    WriteSpec<Long> spec =
        WriteSpec.builder(QwpConfig.parse(server.qwp()), new Customers())
            .table("customers")
            .primaryKey(keyed ? List.of("id") : List.of())
            .exactlyOnce(false)
            .build();
    double[] millis = new double[COMMITS];
    Random random = new Random(keys);
    try (BundleWriter<Long> writer = new BundleWriter<>(spec, WriteListener.NONE)) {
      for (long id = 0; id < keys; id++) {
        writer.write(id);
      }
      writer.commit();
      server.sql().awaitApplied("customers");
      Duration cpuBefore = cpu(server);
      for (int commit = 0; commit < COMMITS; commit++) {
        random.longs(CHANGES, 0, keys).forEach(writer::write);
        long start = System.nanoTime();
        writer.commit();
        server.sql().awaitApplied("customers");
        millis[commit] = (System.nanoTime() - start) / 1e6;
      }
      double cpuMillis = (double) cpu(server).minus(cpuBefore).toMillis() / COMMITS;
      long rows = server.sql().count("customers");
      if (rows != (keyed ? keys : keys + CHANGES * COMMITS)) {
        throw new IllegalStateException("the table has " + rows + " rows for " + keys + " keys");
      }
      Arrays.sort(millis);
      return new Cost(millis[COMMITS / 2], cpuMillis);
    } finally {
      server.sql().execute("DROP TABLE customers");
    }
  }

  private static Duration cpu(BenchServer server) {
    return server.process().info().totalCpuDuration().orElseThrow();
  }
}
