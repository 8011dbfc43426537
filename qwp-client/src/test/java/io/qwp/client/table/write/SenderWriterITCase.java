package io.qwp.client.table.write;

import static io.qwp.client.table.write.Stored.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SenderWriterITCase {
  private static final String FIELDS =
      "timestamp TIMESTAMP_NS, b BOOLEAN, y BYTE, h SHORT, c CHAR, i INT, f FLOAT, s SYMBOL, v VARCHAR,"
          + " t TIMESTAMP, n TIMESTAMP_NS, dt DATE, u UUID, ip IPV4, g GEOHASH(7b), l LONG256,"
          + " d DECIMAL(20,3), a DOUBLE[][]";

  private static final Consumer<RowWriter> EVERY_TYPE =
      row -> {
        row.putTimestamp(0, 1, 2);
        row.putBoolean(1, true);
        row.putLong(2, -3);
        row.putLong(3, -4);
        row.putString(4, "é");
        row.putLong(5, 5);
        row.putDouble(6, 6.5);
        row.putString(7, "symbol");
        row.putString(8, "text");
        row.putEpochMicros(9, -9);
        row.putTimestamp(10, 10, 10);
        row.putTimestamp(11, 11, 0);
        row.putString(12, "00112233-4455-6677-8899-aabbccddeeff");
        row.putString(13, "200.0.0.13");
        row.putString(14, "1010101");
        row.putString(15, "0x15");
        row.putDecimal(16, new BigDecimal("-1.6"));
        row.putArray(17, new int[] {2, 1}, new double[] {1.5, 7.5});
      };

  private final String table = QwpServer.uniqueTable("sender");

  @Test
  void aJournalStoresWhatABundleWouldStore(@TempDir Path journal) {
    QwpServer server = QwpServer.shared();
    Fields.commit(Fields.spec(server.url(), table, FIELDS).exactlyOnce(false), EVERY_TYPE);
    WriteSpec<Consumer<RowWriter>> spec =
        Fields.spec(server.url() + "sf_dir=" + journal + ";", table, FIELDS)
            .exactlyOnce(false)
            .build();
    try (SenderWriter<Consumer<RowWriter>> writer =
        new SenderWriter<>(spec, "a", WriteListener.NONE)) {
      writer.write(EVERY_TYPE);
      writer.commit();
      writer.write(EVERY_TYPE);
    }
    List<List<Object>> rows = server.rows(table, "SELECT * FROM " + table);
    assertThat(rows).hasSize(2);
    assertThat(rows.get(1)).isEqualTo(rows.get(0)).doesNotContainNull();
  }

  @Test
  void aRowLargerThanADatagramIsABadRow() {
    List<BadRow> bad = new ArrayList<>();
    try (QwpServer server =
        QwpServer.start(s -> s.udp(true).udpCommitInterval(Duration.ofMillis(20)))) {
      WriteSpec<Consumer<RowWriter>> spec =
          Fields.spec(server.udpUrl(), table, "v VARCHAR")
              .exactlyOnce(false)
              .badRowHandler(bad::add)
              .build();
      try (SenderWriter<Consumer<RowWriter>> writer =
          new SenderWriter<>(spec, "a", WriteListener.NONE)) {
        writer.write(row -> row.putString(0, "x".repeat(5000)));
        writer.write(row -> row.putString(0, "small"));
        writer.commit();
      }
      await().until(() -> server.count(table) == 1);
    }
    assertThat(bad).singleElement().extracting(BadRow::json).asString().contains("x".repeat(5000));
  }
}
