package io.qwp.beam;

import static io.qwp.beam.Pipelines.MICROS;
import static io.qwp.beam.Pipelines.START;
import static io.qwp.beam.Pipelines.create;
import static io.qwp.beam.Pipelines.direct;
import static io.qwp.beam.Pipelines.read;
import static io.qwp.beam.Pipelines.row;
import static io.qwp.beam.Pipelines.run;
import static io.qwp.beam.Pipelines.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.beam.internal.types.NestedLists;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.FixedPrecisionNumeric;
import org.apache.beam.sdk.schemas.logicaltypes.FixedString;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.schemas.logicaltypes.Timestamp;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

class TypesITCase {
  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("types");
  private final QwpIO.Write<Row> write = QwpIO.<Row>write().withUrl(server.url()).to(table);
  private final QwpIO.Read<Row> read = QwpIO.read().withUrl(server.url()).from(table);

  private record Sample(String name, FieldType type, Object value, String column) {}

  public enum Side {
    BUY,
    SELL
  }

  @DefaultSchema(JavaFieldSchema.class)
  public static final class Order {
    public long id;
    public Side side;
    public org.joda.time.Instant ts;
    public List<Double> prices;
  }

  @Test
  void everyBeamTypeRoundTripsWithANullRowBetweenTwoFullOnes() {
    EnumerationType sides = EnumerationType.create("buy", "sell");
    Instant fine = Instant.parse("2024-01-01T00:00:00.123456789Z");
    List<Sample> samples =
        List.of(
            new Sample("tiny", FieldType.INT32, -128, "INT"),
            new Sample("big", FieldType.INT64, -Long.MAX_VALUE, "LONG"),
            new Sample("real", FieldType.FLOAT, 1.5f, "FLOAT"),
            new Sample("price", FieldType.DOUBLE, -1e-300, "DOUBLE"),
            new Sample("text", FieldType.STRING, "żółć 🦆", "VARCHAR"),
            new Sample("empty", FieldType.STRING, "", "VARCHAR"),
            new Sample("code", FieldType.logicalType(FixedString.of(3)), "abc", "VARCHAR"),
            new Sample("blob", FieldType.BYTES, new byte[] {0, -1}, "BINARY"),
            new Sample(
                "free",
                FieldType.DECIMAL,
                new BigDecimal("-1.000000000000000001"),
                "DECIMAL(38,18)"),
            new Sample(
                "fixed",
                FieldType.logicalType(FixedPrecisionNumeric.of(5, 2)),
                new BigDecimal("-12.34"),
                "DECIMAL(5,2)"),
            new Sample("joda", FieldType.DATETIME, new org.joda.time.Instant(-1), "TIMESTAMP"),
            new Sample("micros", MICROS, Instant.ofEpochSecond(100, 10_000), "TIMESTAMP"),
            new Sample("before", MICROS, Instant.EPOCH.minusNanos(1000), "TIMESTAMP"),
            new Sample(
                "millis",
                FieldType.logicalType(Timestamp.MILLIS),
                Instant.ofEpochMilli(5),
                "TIMESTAMP"),
            new Sample("nanos", FieldType.logicalType(Timestamp.NANOS), fine, "TIMESTAMP_NS"),
            new Sample("instant", FieldType.logicalType(new NanosInstant()), fine, "TIMESTAMP_NS"),
            new Sample(
                "local",
                FieldType.logicalType(SqlTypes.DATETIME),
                LocalDateTime.ofInstant(fine, ZoneOffset.UTC),
                "TIMESTAMP_NS"),
            new Sample(
                "day", FieldType.logicalType(SqlTypes.DATE), LocalDate.of(1969, 12, 31), "DATE"),
            new Sample("clock", FieldType.logicalType(SqlTypes.TIME), LocalTime.NOON, "LONG"),
            new Sample("uid", FieldType.logicalType(SqlTypes.UUID), new UUID(1, -2), "UUID"),
            new Sample("side", FieldType.logicalType(sides), sides.valueOf("sell"), "SYMBOL"),
            new Sample("vector", NestedLists.type(1), Arrays.asList(1.0, null, 3.0), "DOUBLE[]"),
            new Sample("nothing", NestedLists.type(1), List.of(), "DOUBLE[]"),
            new Sample(
                "matrix",
                NestedLists.type(2),
                List.of(List.of(1.0, 2.0, 3.0), List.of(4.0, 5.0, 6.0)),
                "DOUBLE[][]"));
    Schema.Builder fields =
        Schema.builder()
            .addField("ts", MICROS)
            .addBooleanField("flag")
            .addByteField("b")
            .addInt16Field("s");
    samples.forEach(sample -> fields.addNullableField(sample.name, sample.type));
    Schema schema = fields.build();
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      List<Object> values =
          new ArrayList<>(List.of(START.plusSeconds(i), i == 0, (byte) -i, (short) i));
      for (Sample sample : samples) {
        values.add(i == 1 ? null : sample.value);
      }
      rows.add(row(schema, values.toArray()));
    }

    write(write.withTimestampColumn("ts"), rows);

    assertThat(read(read.withSchema(schema))).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(columns())
        .containsAll(
            samples.stream().map(sample -> List.<Object>of(sample.name, sample.column)).toList());
    assertThat(
            server.rows(
                table,
                "SELECT nanos, local, day, before, side, uid, matrix FROM " + table + " LIMIT 1"))
        .containsExactly(
            List.of(
                fine.toString(),
                fine.toString(),
                "1969-12-31T00:00:00.000Z",
                "1969-12-31T23:59:59.999999Z",
                "sell",
                new UUID(1, -2).toString(),
                List.of(List.of(1.0, 2.0, 3.0), List.of(4.0, 5.0, 6.0))));
  }

  @Test
  void everyQuestDbTypeIsCopiedThroughItsInferredSchema() {
    String columns =
        " (ts TIMESTAMP_NS, flag BOOLEAN, b BYTE, s SHORT, c CHAR, i INT, l LONG, f FLOAT, d DOUBLE, day DATE, t TIMESTAMP, str STRING,"
            + " v VARCHAR, sym SYMBOL, bin BINARY, u UUID, h LONG256, ip IPV4, g GEOHASH(4c), bits GEOHASH(3b), small DECIMAL(4,1), wide DECIMAL(76,2), a DOUBLE[][])"
            + " TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts)";
    String copy = table + "_copy";
    server.execute("CREATE TABLE " + table + columns);
    server.execute("CREATE TABLE " + copy + columns);
    server.execute(
        "INSERT INTO "
            + table
            + " VALUES ('2024-01-01T00:00:00.123456789Z', true, 1, 2, 'ż', 3, 4, 1.5, 2.5, '2024-01-01T00:00:00.123Z',"
            + " '2024-01-01T00:00:00.123456Z', 'a', '', 'c', from_base64('AAE='), '00000000-0000-0001-0000-000000000002', 0x1234, '10.0.0.1', #u33d, ##101,"
            + " -123.4m, 12345678901234567890123456789012345678901234567890.12m, ARRAY[[1.0, NULL], [3.0, 4.0]])");
    server.execute("INSERT INTO " + table + " (ts) VALUES ('2024-01-02')");

    Pipeline pipeline = direct();
    PCollection<Row> rows = pipeline.apply(read);
    rows.apply(write.to(copy));
    run(pipeline);

    String all = "SELECT *, base64(bin, 9) FROM ";
    assertThat(server.rows(copy, all + copy)).hasSize(2).isEqualTo(server.rows(table, all + table));
    assertThat(rows.getSchema().getFields())
        .contains(
            Field.of("ts", FieldType.logicalType(Timestamp.NANOS)),
            Field.of("flag", FieldType.BOOLEAN),
            Field.nullable("t", FieldType.logicalType(Timestamp.MICROS)),
            Field.nullable("small", FieldType.logicalType(FixedPrecisionNumeric.of(4, 1))));
  }

  @Test
  void decimalsKeepTheirValueAndOneWithTooManyDigitsIsNamed() {
    Schema schema =
        Stream.of("a", "b", "c", "d")
            .map(name -> Field.of(name, FieldType.DECIMAL))
            .collect(Schema.toSchema());
    String large = "9".repeat(28) + "." + "9".repeat(10);
    List<Row> rows =
        Stream.of(
                List.of("30.000", "30", "9999999999999999.99", large),
                List.of("-0.001", "3E+1", "-9999999999999999.99", "-" + large))
            .map(texts -> row(schema, texts.stream().map(BigDecimal::new).toArray()))
            .toList();
    QwpIO.Write<Row> typed =
        write
            .withColumnTypes("a DECIMAL(10,3), b DECIMAL(10,0)")
            .withColumnTypes("c DECIMAL(18,2), d DECIMAL(38,10)");

    write(typed, rows);

    assertThat(read(read.withSchema(schema)).stream().map(row -> row.getValues().toString()))
        .containsExactlyInAnyOrder(
            "[30.000, 30, 9999999999999999.99, " + large + "]",
            "[-0.001, 30, -9999999999999999.99, -" + large + "]");
    Row tooLarge =
        row(schema, new BigDecimal("12345678"), BigDecimal.ONE, BigDecimal.ONE, BigDecimal.ONE);
    assertThatThrownBy(() -> write(typed, List.of(tooLarge)))
        .hasMessageContaining("column 'a' (DECIMAL(10,3)) cannot hold 12345678");
  }

  @Test
  void valuesThatQuestDbCannotHoldAreBadRowsUnlessLossIsAllowed() {
    Schema schema =
        Schema.builder()
            .addNullableBooleanField("flag")
            .addNullableByteField("b")
            .addInt32Field("i")
            .addDoubleField("d")
            .addStringField("text")
            .addField("a", NestedLists.type(2))
            .build();
    Row good = row(schema, true, null, 1, 1.0, "x", List.of(List.of(1.0)));
    List<Row> lossy =
        List.of(
            row(schema, null, null, 1, 1.0, "x", List.of(List.of(1.0))),
            Row.fromRow(good).withFieldValue("i", Integer.MIN_VALUE).build(),
            Row.fromRow(good).withFieldValue("d", Double.NaN).build());
    Row ragged = row(schema, true, null, 1, 1.0, "x", List.of(List.of(1.0), List.of(2.0, 3.0)));
    List<Row> rows = new ArrayList<>(lossy);
    rows.addAll(List.of(good, ragged));

    Pipeline pipeline = direct();
    PCollection<Row> input = create(pipeline, rows);
    Collected<Row> strict =
        Collected.from(input.apply("Strict", write.withFailedRows()).getFailedRows());
    Collected<Row> onlyNan =
        Collected.from(
            input
                .apply("NaN", write.to(table + "_nan").withLossyValues("NaN").withFailedRows())
                .getFailedRows());
    Collected<Row> lenient =
        Collected.from(
            input
                .apply("Lenient", write.to(table + "_lossy").withLossyValues().withFailedRows())
                .getFailedRows());
    run(pipeline);

    assertThat(onlyNan.values()).hasSize(3).noneMatch(f -> f.toString().contains("NaN"));
    assertThat(strict.values())
        .hasSize(4)
        .extracting(failure -> failure.getRow(WriteResult.FAILED_ROW))
        .containsAll(lossy)
        .contains(ragged);
    assertThat(lenient.values()).singleElement().asString().contains("rectangular");
    assertThat(server.rows(table, "SELECT b FROM " + table))
        .containsExactly(Collections.singletonList(null));
    assertThat(server.count(table + "_lossy")).isEqualTo(4);
  }

  @Test
  void aClassWithASchemaRoundTrips() {
    Order order = new Order();
    order.id = 7;
    order.side = Side.SELL;
    order.ts = new org.joda.time.Instant(1234);
    order.prices = List.of(1.5, 2.5);

    Pipeline pipeline = direct();
    pipeline.apply(Create.of(order)).apply(QwpIO.write().withUrl(server.url()).to(table));
    run(pipeline);

    assertThat(read(read.as(Order.class)))
        .singleElement()
        .usingRecursiveComparison()
        .isEqualTo(order);
  }

  @Test
  void aReadChangesNoValueUnasked() {
    server.execute(
        "CREATE TABLE "
            + table
            + " AS (SELECT cast(1001 AS TIMESTAMP) t, cast(NULL AS INT) i, 1L l)");
    QwpIO.Read<Row> asMillis = read.withSchema(Schema.builder().addDateTimeField("t").build());

    assertThatThrownBy(() -> read(asMillis))
        .hasMessageContaining("column 't'")
        .hasMessageContaining("withLossyValues()");
    assertThat(read(asMillis.withLossyValues()).get(0).getDateTime("t").getMillis()).isEqualTo(1);
    assertThatThrownBy(() -> read(read.withSchema(Schema.builder().addInt32Field("i").build())))
        .hasMessageContaining("it is NULL");
    assertThatThrownBy(() -> read(read.withSchema(Schema.builder().addInt32Field("l").build())))
        .hasMessageContaining("Column 'l' is LONG, which cannot be read as INT32");
  }

  private List<List<Object>> columns() {
    return server.query("SELECT \"column\", type FROM table_columns('" + table + "')");
  }
}
