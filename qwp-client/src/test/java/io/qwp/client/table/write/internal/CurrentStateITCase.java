package io.qwp.client.table.write.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.Ttl;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Tables whose key has no time. */
class CurrentStateITCase {
  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("state");
  private final AtomicLong sentRows = new AtomicLong();

  private WriteSpec.Builder<Consumer<RowWriter>> spec() {
    return Fields.spec(
            server.url(), table, "k LONG, v DOUBLE, s SYMBOL, d DECIMAL(10,2), updated TIMESTAMP")
        .primaryKey(List.of("k"));
  }

  private BundleWriter<Consumer<RowWriter>> open(WriteSpec.Builder<Consumer<RowWriter>> spec) {
    return new BundleWriter<>(
        spec.build(),
        new WriteListener() {
          @Override
          public void onRowsLogged(long rows, long bytes) {
            sentRows.addAndGet(rows);
          }
        });
  }

  private static Consumer<RowWriter> update(long key, double value) {
    return row -> {
      row.putLong(0, key);
      row.putDouble(1, value);
      if (value % 3 != 0) {
        row.putString(2, "s" + (long) value % 50);
        row.putDecimal(3, BigDecimal.valueOf((long) value, 2));
      }
      row.putEpochMicros(4, (long) value);
    };
  }

  @Test
  void updatesCollapseToEachKeysLastRow() {
    Random random = new Random(14);
    Map<Long, List<Object>> expected = new TreeMap<>();
    try (BundleWriter<Consumer<RowWriter>> writer = open(spec())) {
      for (long i = 1; i <= 200_000; i++) {
        long key = random.nextInt(500);
        writer.write(update(key, i));
        String decimal = BigDecimal.valueOf(i, 2).toString();
        expected.put(
            key,
            i % 3 == 0
                ? Arrays.asList(key, (double) i, null, null)
                : List.of(key, (double) i, "s" + i % 50, decimal));
        if (i % 100_000 == 0) {
          writer.commit();
        }
      }
    }

    assertThat(sentRows).hasValue(2 * 500);
    assertThat(server.rows(table, "SELECT k, v, s, d FROM " + table + " ORDER BY k"))
        .containsExactlyElementsOf(expected.values());
    assertThat(Stored.keys(server, table)).containsExactly("k", "_qwp_epoch");
  }

  @Test
  void moreKeysThanFitInMemoryAreSentInOrder() {
    int keys = 200_000;
    try (BundleWriter<Consumer<RowWriter>> writer = open(spec())) {
      for (int i = 0; i < keys + 1000; i++) {
        writer.write(update(i % keys, i));
      }
      assertThat(sentRows).hasPositiveValue();
      writer.commit();
    }

    assertThat(server.rows(table, "SELECT count(), min(v) FROM " + table))
        .containsExactly(List.of((long) keys, 1000.0));
  }

  @Test
  void rowsThatTogetherExceedAnyMessageCollapseToo() {
    String text = "x".repeat(1_000_000);
    try (BundleWriter<Consumer<RowWriter>> writer =
        open(Fields.spec(server.url(), table, "k LONG, v VARCHAR").primaryKey(List.of("k")))) {
      for (int i = 0; i < 19; i++) {
        long key = Math.min(i, 17);
        writer.write(
            row -> {
              row.putLong(0, key);
              row.putString(1, text);
            });
      }
      writer.commit();
    }

    assertThat(sentRows).hasValue(18);
    assertThat(server.count(table)).isEqualTo(18);
  }

  @Test
  void aBadUpdateLeavesTheLastGoodOne() {
    try (BundleWriter<Consumer<RowWriter>> writer = open(spec().badRows(BadRowPolicy.SKIP))) {
      writer.write(update(1, 1));
      writer.write(update(1, 2));
      writer.write(update(1, Double.NaN));
      writer.commit();
    }

    assertThat(Stored.column(server, table, "SELECT v FROM " + table)).containsExactly(2.0);
  }

  @Test
  void settingsThatNeedATimeAreRefused() {
    assertThatThrownBy(() -> spec().timestampColumn("updated").build())
        .hasMessageContaining("To keep one row for each key, remove 'timestamp column'");
    TableLayout expiring = new TableLayout(PartitionBy.DAY, Ttl.parse("1 day"), 0, List.of());
    assertThatThrownBy(() -> spec().layout(expiring).build()).hasMessageContaining("never age");
  }
}
