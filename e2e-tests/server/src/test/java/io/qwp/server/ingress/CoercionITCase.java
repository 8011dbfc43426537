package io.qwp.server.ingress;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.server.support.Bytes;
import io.qwp.server.support.Message;
import io.qwp.server.support.Message.Column;
import io.qwp.server.support.Reader;
import io.qwp.server.support.TestServer;
import io.qwp.server.support.Writer;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoercionITCase {
  private static final TestServer SERVER = TestServer.shared();
  private static final String TABLE = TestServer.newTableName();
  private static final String NUMBERS = "BYTE SHORT INT LONG FLOAT DOUBLE ";
  private static final String TIMESTAMPS = "TIMESTAMP TIMESTAMP_NS ";
  private static final String DECIMALS = "DECIMAL(4;2) DECIMAL(30;2) DECIMAL(50;2) ";
  private static final String TEXT = "STRING VARCHAR ";
  private static final String PARSED =
      "BOOLEAN DATE UUID LONG256 GEOHASH(4c) GEOHASH(2c) " + NUMBERS + TIMESTAMPS + DECIMALS;
  private static final String FROM_INTEGER =
      "DATE SYMBOL " + NUMBERS + TIMESTAMPS + TEXT + DECIMALS;
  private static final List<String> TYPES =
      List.of((PARSED + TEXT + "SYMBOL CHAR IPV4 BINARY DOUBLE[]").split(" "));

  @BeforeAll
  static void createAColumnOfEachType() throws IOException {
    String columns =
        TYPES.stream()
            .map(type -> column(type) + ' ' + type.replace(';', ','))
            .collect(Collectors.joining(", "));
    SERVER.execute(
        "CREATE TABLE %s (%s, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY YEAR"
            .formatted(TABLE, columns));
  }

  @ParameterizedTest
  @CsvSource({
    "BOOLEAN, , BOOLEAN " + NUMBERS + TEXT,
    "BYTE, , " + FROM_INTEGER,
    "SHORT, , " + FROM_INTEGER,
    "LONG, , " + FROM_INTEGER,
    "INT, , IPV4 " + FROM_INTEGER,
    "FLOAT, , SYMBOL " + NUMBERS + TEXT + DECIMALS,
    "DOUBLE, , SYMBOL " + NUMBERS + TEXT + DECIMALS,
    "CHAR, , CHAR " + TEXT,
    "DATE, , DATE " + TEXT,
    "TIMESTAMP, , " + TIMESTAMPS + TEXT,
    "TIMESTAMP_NANOS, , " + TIMESTAMPS + TEXT,
    "IPV4, , IPV4 " + TEXT,
    "UUID, , UUID " + TEXT,
    "LONG256, , LONG256 " + TEXT,
    "GEOHASH, 14, GEOHASH(4c) " + TEXT,
    "DECIMAL64, 03, " + DECIMALS + TEXT,
    "DECIMAL128, 03, " + DECIMALS + TEXT,
    "DECIMAL256, 03, " + DECIMALS + TEXT,
    "SYMBOL, 00, SYMBOL " + TEXT,
    "VARCHAR, 00000000, SYMBOL CHAR BINARY " + TEXT + PARSED,
    "BINARY, 00000000, BINARY " + PARSED,
    "DOUBLE_ARRAY, , DOUBLE[]",
    "LONG_ARRAY, , ''"
  })
  void acceptsExactlyTheListedColumnTypesEvenForNulls(WireType wire, String prefix, String listed)
      throws IOException {
    byte[] oneNull = Bytes.hex("0101" + (prefix == null ? "" : prefix));
    List<String> accepted = new ArrayList<>();
    for (String type : TYPES) {
      try (Writer writer = SERVER.writer()) {
        Column column = new Column(column(type), wire.code(), oneNull);
        writer.send(new Message().block(TABLE, 1, column).deferred(), Message.ROLLBACK);
        int status = writer.reply().status();
        assertThat(status).isIn(0, Status.SCHEMA_MISMATCH.code());
        if (status == 0) {
          accepted.add(type);
        }
      }
    }
    assertThat(accepted)
        .containsExactlyInAnyOrder(listed.isEmpty() ? new String[0] : listed.split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "BOOLEAN, 01, DOUBLE, 1.0",
    "BOOLEAN, 01, VARCHAR, true",
    "BYTE, 00, LONG, 0",
    "SHORT, FEFF, SYMBOL, -2",
    "INT, 00000080, LONG, ''",
    "INT, 0201A8C0, IPV4, 192.168.1.2",
    "LONG, 0700000000000000, BYTE, 7",
    "LONG, 0700000000000000, DECIMAL(4;2), 7.00",
    "LONG, 0700000000000000, TIMESTAMP_NS, 1970-01-01T00:00:00.000000007Z",
    "FLOAT, CDCCCC3D, DECIMAL(30;2), 0.10",
    "DOUBLE, 0000000000000840, SHORT, 3",
    "DOUBLE, 9A9999999999B93F, FLOAT, 0.1",
    "CHAR, E900, STRING, é",
    "DATE, 0100000000000000, VARCHAR, 1970-01-01T00:00:00.001Z",
    "TIMESTAMP, 0100000000000000, TIMESTAMP_NS, 1970-01-01T00:00:00.000001000Z",
    "TIMESTAMP_NANOS, CF07000000000000, TIMESTAMP, 1970-01-01T00:00:00.000001Z",
    "IPV4, 0201A8C0, IPV4, 192.168.1.2",
    "UUID, FFEEDDCCBBAA99887766554433221100, VARCHAR, 00112233-4455-6677-8899-aabbccddeeff",
    "GEOHASH, 14 6C0C0D, GEOHASH(4c), u33d",
    "DECIMAL64, 01 FFFFFFFFFFFFFFFF, DECIMAL(50;2), -0.10",
    "DECIMAL128, 02 C7CFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, DECIMAL(30;2), -123.45",
    "DECIMAL128, 02 C7CFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, STRING, -123.45",
    "SYMBOL, 01 0161 00, VARCHAR, a",
  })
  void convertsAValue(WireType wire, String hex, String type, String stored) throws IOException {
    assertStored(Column.of(column(type), wire, new Bytes().raw(Bytes.hex(hex))), stored);
  }

  @ParameterizedTest
  @CsvSource({
    "TRUE, BOOLEAN, true",
    "-12, SHORT, -12",
    "1.5, FLOAT, 1.5",
    "2024-02-29T01:02:03.000004Z, TIMESTAMP, 2024-02-29T01:02:03.000004Z",
    "2024-02-29T01:02:03.004Z, DATE, 2024-02-29T01:02:03.004Z",
    "0x01ff, LONG256, 0x01ff",
    "00112233-4455-6677-8899-aabbccddeeff, UUID, 00112233-4455-6677-8899-aabbccddeeff",
    "u33dc, GEOHASH(2c), u3",
    "1.5, DECIMAL(4;2), 1.50",
    "xy, CHAR, x",
    "é, SYMBOL, é"
  })
  void parsesText(String text, String type, String stored) throws IOException {
    assertStored(Column.text(column(type), WireType.VARCHAR, text), stored);
  }

  @ParameterizedTest
  @CsvSource({
    "SHORT, 8000, BYTE, WRITE_ERROR",
    "DOUBLE, 000000000000F83F, LONG, WRITE_ERROR",
    "DOUBLE, 000000000000F07F, DECIMAL(4;2), WRITE_ERROR",
    "DECIMAL64, 03 0100000000000000, DECIMAL(4;2), WRITE_ERROR",
    "DECIMAL64, 02 1027000000000000, DECIMAL(4;2), WRITE_ERROR",
    "TIMESTAMP, 0000000000000001, TIMESTAMP_NS, SCHEMA_MISMATCH",
    "VARCHAR, 00000000 01000000 78, INT, SCHEMA_MISMATCH",
    "VARCHAR, 00000000 01000000 78, UUID, SCHEMA_MISMATCH",
    "VARCHAR, 00000000 01000000 78, LONG256, SCHEMA_MISMATCH",
    "VARCHAR, 00000000 01000000 78, TIMESTAMP, SCHEMA_MISMATCH",
    "VARCHAR, 00000000 01000000 FF, VARCHAR, PARSE_ERROR",
    "VARCHAR, 00000000 FFFFFFFF, VARCHAR, PARSE_ERROR",
    "DOUBLE_ARRAY, 02 00000000 00000000, DOUBLE[], SCHEMA_MISMATCH",
    "DOUBLE_ARRAY, 00, DOUBLE[], PARSE_ERROR",
    "DOUBLE_ARRAY, 03 FFFFFF0F FFFFFF0F FFFFFF0F, DOUBLE[], PARSE_ERROR"
  })
  void refusesAValue(WireType wire, String hex, String type, Status status) throws IOException {
    assertRefused(TABLE, status, Column.of(column(type), wire, new Bytes().raw(Bytes.hex(hex))));
  }

  @Test
  void emptyBinaryIsNotNull() throws IOException {
    String table = TestServer.newTableName();
    try (Writer writer = SERVER.writer();
        Reader reader = SERVER.reader()) {
      Column values =
          new Column("b", WireType.BINARY.code(), Bytes.hex("0102 00000000 00000000 01000000 FF"));
      writer.send(new Message().block(table, 3, values).committing());
      writer.assertOk(0);
      SERVER.awaitApplied(table);
      assertThat(reader.query("SELECT b FROM " + table).lines()).containsExactly("", "NULL", "ff");
    }
  }

  @Test
  void refusesBadDesignatedTimestamps() throws IOException {
    assertRefused(TABLE, Status.WRITE_ERROR, Column.timestamps(-1));
    assertRefused(TABLE, Status.WRITE_ERROR, Column.timestamps(253_402_300_800_000_000L));
    assertRefused(TABLE, Status.SCHEMA_MISMATCH, Column.timestamps(1), Column.longs("TS", 1));
    assertRefused(TABLE, Status.SCHEMA_MISMATCH, Column.fixed("ts", WireType.INT, 1));
  }

  @Test
  void refusesBadNamesAndTablesWithoutAWal() throws IOException {
    assertRefused("", Status.PARSE_ERROR);
    assertRefused("x".repeat(128), Status.PARSE_ERROR);
    assertRefused("a\"b", Status.INTERNAL_ERROR);
    assertRefused(
        TestServer.newTableName(), Status.INTERNAL_ERROR, Column.longs("a\" INT, \"b", 1));
    assertRefused(TABLE, Status.SCHEMA_MISMATCH, Column.longs("a.b", 1));
    String plain = TestServer.newTableName();
    SERVER.execute("CREATE TABLE " + plain + " (v LONG)");
    assertRefused(plain, Status.SCHEMA_MISMATCH, Column.longs("v", 1));
  }

  @Test
  void createsTablesWhoseNamesAreKeywordsOrHaveSpaces() throws IOException {
    for (String table : List.of("select", "my table; é.-x")) {
      try (Writer writer = SERVER.writer()) {
        Column[] columns = {
          Column.longs("from", 1), Column.longs("like", 2), Column.longs(" a;", 3)
        };
        writer.send(new Message().block(table, 1, columns).committing());
        writer.assertOk(0);
      }
      assertThat(SERVER.csv(table, "\"from\", \"like\", \" a;\"")).containsExactly("1,2,3");
    }
  }

  private static void assertStored(Column column, String stored) throws IOException {
    try (Writer writer = SERVER.writer()) {
      writer.send(new Message().block(TABLE, 1, column).committing());
      writer.assertOk(0);
    }
    assertThat(SERVER.csv(TABLE, column.name())).last().isEqualTo(stored);
  }

  private static void assertRefused(String table, Status status, Column... columns)
      throws IOException {
    try (Writer writer = SERVER.writer()) {
      writer.send(new Message().block(table, 1, columns).committing());
      writer.assertRejected(0, status);
    }
  }

  private static String column(String type) {
    return "c" + TYPES.indexOf(type);
  }
}
