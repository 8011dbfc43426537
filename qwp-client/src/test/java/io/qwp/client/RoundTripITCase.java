package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.Row;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.internal.values.Ipv4;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.client.types.QwpType;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded values of every type that QuestDB stores go in through a sender and come back equal. */
class RoundTripITCase {
  private static final List<QwpType> TYPES =
      Arrays.stream(QwpType.values()).filter(type -> type != QwpType.LONG_ARRAY).toList();
  private static final List<QwpType> NEVER_NULL =
      List.of(QwpType.BOOLEAN, QwpType.BYTE, QwpType.SHORT, QwpType.CHAR);

  private final String table = QwpServer.uniqueTable("round_trip");

  @ParameterizedTest
  @CsvSource({"1, ''", "2, compression=zstd;max_batch_rows=65;initial_credit=1000;gorilla=off;"})
  void overWebSocket(long seed, String keys) {
    QwpServer server = QwpServer.shared();
    List<Object[]> rows = randomRows(new Random(seed), 500);

    write(server.url() + keys, rows);

    server.awaitApplied(table);
    assertStored(server.url() + keys, rows);
  }

  @Test
  void overUdp() {
    List<Object[]> rows = randomRows(new Random(3), 30);
    try (QwpServer server = QwpServer.start(settings -> settings.udp(true))) {
      write(server.udpUrl(), rows);

      await().atMost(Duration.ofMinutes(1)).until(() -> server.count(table) == rows.size());
      assertStored(server.url(), rows);
    }
  }

  private void write(String url, List<Object[]> rows) {
    try (QwpSender sender = QwpSender.fromConfig(url)) {
      for (int row = 0; row < rows.size(); row++) {
        sender.table(table);
        for (int i = 0; i < TYPES.size(); i++) {
          sender.column("c" + i, TYPES.get(i), rows.get(row)[i]);
        }
        sender.at((long) row * row, ChronoUnit.MICROS);
      }
    }
  }

  private void assertStored(String url, List<Object[]> rows) {
    try (QwpQueryClient client = QwpQueryClient.fromConfig(url);
        QueryResult result = client.query("select * from " + table)) {
      List<Row> stored = result.toList();

      assertThat(stored).hasSameSizeAs(rows);
      for (int i = 0; i < TYPES.size(); i++) {
        assertThat(result.columns()).contains(new ResultColumn("c" + i, TYPES.get(i)));
        for (int row = 0; row < rows.size(); row++) {
          assertThat(stored.get(row).getObject("c" + i))
              .as("%s in row %d", TYPES.get(i), row)
              .isEqualTo(rows.get(row)[i]);
        }
      }
    }
  }

  private static List<Object[]> randomRows(Random random, int count) {
    List<Object[]> rows = new ArrayList<>();
    while (rows.size() < count) {
      rows.add(
          TYPES.stream()
              .map(t -> NEVER_NULL.contains(t) || random.nextInt(4) > 0 ? value(t, random) : null)
              .toArray());
    }
    return rows;
  }

  private static Object value(QwpType type, Random random) {
    return switch (type) {
      case BOOLEAN -> random.nextBoolean();
      case BYTE -> (byte) random.nextInt();
      case SHORT -> (short) random.nextInt();
      case CHAR -> (char) random.nextInt(1, Character.MIN_SURROGATE);
      case INT -> random.nextInt();
      case LONG -> random.nextLong();
      case FLOAT -> (float) random.nextGaussian();
      case DOUBLE -> random.nextGaussian();
      case SYMBOL -> "ß" + random.nextInt(200);
      case VARCHAR -> "a€😀".repeat(random.nextInt(5));
      case BINARY -> new BigInteger(random.nextInt(100), random).toByteArray();
      case DATE -> Instant.ofEpochMilli(random.nextInt(-5000, 5000));
      case TIMESTAMP -> Instant.EPOCH.plus(random.nextLong() >> 8, ChronoUnit.MICROS);
      case TIMESTAMP_NANOS -> Instant.EPOCH.plusNanos(random.nextInt() >> 4);
      case UUID -> new UUID(random.nextLong(), random.nextLong());
      case LONG256 -> Long256.of(new BigInteger(256, random));
      case GEOHASH -> new GeoHash(random.nextInt(1 << 23), 23);
      case IPV4 -> Ipv4.format(random.nextInt());
      case DECIMAL64, DECIMAL128, DECIMAL256 -> {
        BigDecimal value = new BigDecimal(new BigInteger(3 * type.maxPrecision(), random), 4);
        yield random.nextBoolean() ? value : value.negate();
      }
      case DOUBLE_ARRAY -> {
        int length = random.nextInt(1, 4);
        yield new DoubleArray(new int[] {2, length}, random.doubles(2L * length).toArray());
      }
      case LONG_ARRAY -> throw new AssertionError("QuestDB stores no " + type);
    };
  }
}
