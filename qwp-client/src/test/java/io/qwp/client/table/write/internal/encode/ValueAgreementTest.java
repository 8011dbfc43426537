package io.qwp.client.table.write.internal.encode;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.sender.internal.ObjectAppender;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.internal.spec.WriteListener;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The sender and the connectors accept the same values, and encode them as the same bytes. */
class ValueAgreementTest {
  private static final String ID = "00112233-4455-6677-8899-aabbccddeeff";

  static Stream<Arguments> accepted() {
    return Stream.of(
            values(
                "UUID",
                ID,
                ID.replace("-", ""),
                " " + ID + " ",
                "00112233445566778899AABBCCDDEEFF"),
            values("CHAR", "é"),
            values("IPV4", "10.0.0.1", " 255.255.255.255"),
            values("LONG256", "0x1f", "F".repeat(64)),
            values("GEOHASH(4c)", "u33d", "U33D", "10".repeat(10)),
            values("BYTE", -128L, 127L),
            values("SHORT", -32768L, 32767L),
            values("INT", 2147483647L),
            values("FLOAT", 0.5, 1L << 40, new BigDecimal("0.1")),
            values("DOUBLE", 0.1, 1L << 60, new BigDecimal("0.1")),
            values(
                "DECIMAL(18,2)", "12.5", "1e3", "0e-9", 7L, new BigDecimal("9999999999999999.99")),
            values("DATE", Instant.ofEpochMilli(-1)),
            values("TIMESTAMP", Instant.parse("1969-12-31T23:59:59.999999Z")),
            values("TIMESTAMP_NS", Instant.EPOCH.plusNanos(Long.MIN_VALUE + 1)))
        .flatMap(values -> values);
  }

  static Stream<Arguments> refused() {
    return Stream.of(
            values("UUID", "1-2-3-4-5", ID + "0", ID.replace('a', 'g'), ID.replace('0', '+'), ""),
            values("CHAR", "", "ab"),
            values("IPV4", "1.2.3", "1.2.3.256"),
            values("LONG256", "-1", "F".repeat(65)),
            values("GEOHASH(4c)", "u33", "u33a"),
            values("BYTE", 128L),
            values("SHORT", 32768L),
            values("INT", 2147483648L),
            values(
                "FLOAT", 0.1, 1e300, (1L << 24) + 1, Long.MAX_VALUE, new BigDecimal("0.123456789")),
            values("DOUBLE", (1L << 53) + 1, Long.MAX_VALUE, new BigDecimal("1e400")),
            values("DECIMAL(18,2)", "1.005", "1e16", "9999999999999999.995", "1e-900", "NaN"),
            values("DATE", Instant.ofEpochSecond(0, 1000)),
            values("TIMESTAMP", Instant.ofEpochSecond(0, 1)),
            values("TIMESTAMP_NS", Instant.parse("2263-01-01T00:00:00Z")))
        .flatMap(values -> values);
  }

  @ParameterizedTest
  @MethodSource("accepted")
  void bothEncodeTheSameBytes(ColumnType type, Object value) {
    assertThat(fromSender(type, value)).isPresent().isEqualTo(fromConnector(type, value));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void bothRefuse(ColumnType type, Object value) {
    assertThat(fromSender(type, value)).isEmpty();
    assertThat(fromConnector(type, value)).isEmpty();
  }

  private static Stream<Arguments> values(String type, Object... values) {
    return Stream.of(values).map(value -> Arguments.of(ColumnType.parse(type), value));
  }

  private static Optional<String> fromSender(ColumnType type, Object value) {
    int parameter = type.scale() + type.geoHashBits();
    return encode(
        table ->
            ObjectAppender.append(
                table.column("x", type.wireType()), type.wireType(), parameter, value));
  }

  private static Optional<String> fromConnector(ColumnType type, Object value) {
    Losses none = new Losses(Set.of(), WriteListener.NONE);
    return encode(table -> put(Appender.of(Appender.Slot.in(table, "x", type, type, none)), value));
  }

  private static void put(Appender appender, Object value) {
    if (value instanceof String text) {
      appender.putString(text);
    } else if (value instanceof Long whole) {
      appender.putLong(whole);
    } else if (value instanceof Double real) {
      appender.putDouble(real);
    } else if (value instanceof Instant time) {
      appender.putTimestamp(time.toEpochMilli(), time.getNano() % 1_000_000);
    } else {
      appender.putDecimal((BigDecimal) value);
    }
  }

  /** Returns the frame of one row in hex, or nothing if the value is refused. */
  private static Optional<String> encode(Consumer<TableBuffer> row) {
    TableBuffer table = new TableBuffer("t", new SymbolInterner());
    try {
      row.accept(table);
    } catch (IllegalArgumentException refusal) {
      return Optional.empty();
    }
    table.commitRow();
    Frame frame = new FrameEncoder().encode(table, 0, false);
    return Optional.of(
        HexFormat.of().formatHex(frame.array(), frame.offset(), frame.offset() + frame.length()));
  }
}
