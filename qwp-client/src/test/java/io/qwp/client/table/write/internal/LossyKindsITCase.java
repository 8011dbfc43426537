package io.qwp.client.table.write.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LossyKindsITCase {
  /** The kinds that are about one value. Erased columns are a matter of the whole table. */
  private static final Set<LossyKind> VALUE_KINDS =
      EnumSet.complementOf(EnumSet.of(LossyKind.ERASED_COLUMNS));

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("lossy");

  /** A row whose only lossy value is of this kind. */
  private static Consumer<RowWriter> rowWith(LossyKind kind) {
    return row -> {
      row.putDouble(0, kind == LossyKind.NAN ? Double.NaN : 1);
      row.putLong(1, kind == LossyKind.SENTINEL ? Long.MIN_VALUE : 1);
      if (kind != LossyKind.NULL_BOOLEAN) {
        row.putBoolean(2, true);
      }
      if (kind != LossyKind.NULL_INTEGER) {
        row.putLong(3, 1);
      }
      row.putDecimal(4, new BigDecimal(kind == LossyKind.ROUNDING ? "0.15" : "0.1"));
      row.putTimestamp(5, 0, kind == LossyKind.TIME_PRECISION ? 1 : 0);
      if (kind != LossyKind.NULL_TIMESTAMP) {
        row.putString(
            6,
            switch (kind) {
              case BEFORE_1970 -> "1969-07-20";
              case SKIPPED_TIME -> "2024-03-31 02:30";
              default -> "2024-01-01";
            });
      }
    };
  }

  @Test
  void eachKindIsAllowedAloneAndCounted() {
    for (LossyKind allowed : VALUE_KINDS) {
      List<BadRow> badRows = new ArrayList<>();
      Map<LossyKind, Integer> counts = new EnumMap<>(LossyKind.class);
      WriteSpec<Consumer<RowWriter>> spec =
          Fields.spec(
                  server.url(),
                  table,
                  "d DOUBLE, l LONG, b BOOLEAN, s SHORT, n DECIMAL(4,1), u TIMESTAMP, t VARCHAR")
              .timestampColumn("t")
              .timeZone(ZoneId.of("Europe/Berlin"))
              .lossyValues(LossyKind.parse(allowed.name()))
              .badRowHandler(badRows::add)
              .exactlyOnce(false)
              .build();
      WriteListener counter =
          new WriteListener() {
            @Override
            public void onLossyValues(LossyKind kind, int count) {
              counts.merge(kind, count, Integer::sum);
            }
          };
      try (BundleWriter<Consumer<RowWriter>> writer = new BundleWriter<>(spec, counter)) {
        VALUE_KINDS.forEach(kind -> writer.write(rowWith(kind)));
        // An allowed change in a row that is bad for another reason does not count.
        writer.write(rowWith(allowed).andThen(row -> row.reject(0, 1, "on purpose")));
        writer.commit();
      }

      assertThat(counts).isEqualTo(Map.of(allowed, 1));
      assertThat(badRows.subList(0, badRows.size() - 1))
          .zipSatisfy(
              VALUE_KINDS.stream().filter(kind -> kind != allowed).toList(),
              (row, kind) -> assertThat(row.reason()).contains("'" + kind + "'"));
    }
    assertThat(server.count(table)).isEqualTo(VALUE_KINDS.size());
  }

  @Test
  void aListIsReadAsPeopleTypeIt() {
    assertThat(LossyKind.parse(" NaN; null_boolean ,"))
        .containsExactly(LossyKind.NAN, LossyKind.NULL_BOOLEAN);
    assertThat(LossyKind.parse("ALLOW")).containsExactly(LossyKind.values());
    assertThat(LossyKind.parse("Reject")).isEmpty();
    assertThatThrownBy(() -> LossyKind.parse("nan, allow")).hasMessageContaining("null-timestamp");
  }
}
