package io.qwp.beam;

import static io.qwp.beam.Pipelines.START;
import static io.qwp.beam.Pipelines.direct;
import static io.qwp.beam.Pipelines.read;
import static io.qwp.beam.Pipelines.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.testkit.QwpServer;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.extensions.avro.coders.AvroCoder;
import org.apache.beam.sdk.extensions.avro.schemas.utils.AvroUtils;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.values.PCollection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Java records and Avro records, with no mapping code. */
class RecordsITCase {
  private static final org.apache.avro.Schema QUOTE =
      new org.apache.avro.Schema.Parser()
          .parse(
              """
              {"type": "record", "name": "Quote", "fields": [
                {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-micros"}},
                {"name": "day", "type": {"type": "int", "logicalType": "date"}},
                {"name": "side", "type": {"type": "enum", "name": "Side", "symbols": ["BUY", "SELL"]}},
                {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}},
                {"name": "id", "type": {"type": "string", "logicalType": "uuid"}},
                {"name": "note", "type": ["null", "string"], "default": null},
                {"name": "tags", "type": {"type": "map", "values": "long"}},
                {"name": "venue", "type": {"type": "record", "name": "Venue", "fields": [{"name": "name", "type": "string"}]}}
              ]}""");

  private static final long MICROS = START.getEpochSecond() * 1_000_000 + 123;

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("records");

  enum Side {
    BUY,
    SELL
  }

  record Device(boolean online, byte level, Geo geo) implements Serializable {}

  record Geo(double lat, Double lon) implements Serializable {}

  record Leg(Side side, OffsetDateTime at, BigDecimal price, LocalDate day)
      implements Serializable {}

  record Order(
      long id,
      Side side,
      Instant ts,
      UUID uid,
      Device device,
      List<Double> prices,
      List<Leg> legs,
      Map<Integer, Set<String>> tags)
      implements Serializable {}

  record Spot(Double lat) implements Serializable {}

  record Place(String name, Spot spot) implements Serializable {}

  record Visit(int id, Place place) implements Serializable {}

  record Chain(long id, Chain next) implements Serializable {}

  @Test
  void nestedJavaRecordsComeBackAsTheyWereWritten() {
    Leg leg =
        new Leg(Side.SELL, START.atOffset(ZoneOffset.UTC), new BigDecimal("1.50"), LocalDate.EPOCH);
    List<Order> orders =
        List.of(
            new Order(
                1,
                Side.BUY,
                START.plusNanos(1),
                new UUID(1, 2),
                new Device(false, (byte) -1, new Geo(1.5, null)),
                List.of(1.0, 2.0),
                Arrays.asList(leg, null),
                Map.of(7, Set.of("a"))),
            new Order(2, null, START, null, new Device(false, (byte) 0, null), null, null, null),
            new Order(3, null, START, null, null, List.of(), List.of(), Map.of()));
    Pipeline pipeline = direct();
    pipeline.apply(Create.of(orders)).apply(QwpIO.write().withUrl(server.url()).to(table));
    run(pipeline);

    assertThat(read(QwpIO.read().withUrl(server.url()).from(table).as(Order.class)))
        .containsExactlyInAnyOrderElementsOf(orders);
    assertThat(
            server.rows(table, "SELECT ts, device_geo_lat, tags FROM " + table + " WHERE id = 1"))
        .containsExactly(List.of("2026-01-05T09:00:00.000000001Z", 1.5, "{\"7\":[\"a\"]}"));
  }

  @Test
  void aNestedRecordWhoseFieldsAreAllNullIsNotNull() {
    List<Visit> visits =
        List.of(
            new Visit(1, null),
            new Visit(2, new Place(null, null)),
            new Visit(3, new Place(null, new Spot(null))),
            new Visit(4, new Place("a", null)));
    Pipeline pipeline = direct();
    pipeline.apply(Create.of(visits)).apply(QwpIO.write().withUrl(server.url()).to(table));
    run(pipeline);

    assertThat(read(QwpIO.read().withUrl(server.url()).from(table).as(Visit.class)))
        .containsExactlyInAnyOrderElementsOf(visits);
  }

  @Test
  void aRecordThatContainsItselfIsRefused() {
    PCollection<Chain> chains = direct().apply(Create.of(new Chain(1, null)));

    assertThatThrownBy(() -> chains.apply(QwpIO.write().withUrl(server.url()).to(table)))
        .hasMessageContainingAll("'next'", "contains itself");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void avrosLogicalTypesBecomeTheirColumns(boolean hasBeamSchema) {
    GenericRecord quote =
        new GenericRecordBuilder(QUOTE)
            .set("ts", MICROS)
            .set("day", 1)
            .set("side", new GenericData.EnumSymbol(QUOTE.getField("side").schema(), "SELL"))
            .set("price", ByteBuffer.wrap(BigInteger.valueOf(-1234).toByteArray()))
            .set("id", new UUID(1, 2).toString())
            .set("tags", Map.of("a", 1L))
            .set(
                "venue",
                new GenericRecordBuilder(QUOTE.getField("venue").schema()).set("name", "x").build())
            .build();
    Pipeline pipeline = direct();
    pipeline
        .apply(
            Create.of(quote)
                .withCoder(hasBeamSchema ? AvroUtils.schemaCoder(QUOTE) : AvroCoder.of(QUOTE)))
        .apply(QwpIO.write().withUrl(server.url()).to(table));
    run(pipeline);

    assertThat(
            server.rows(
                table, "SELECT ts, day, side, price, id, note, tags, venue_name FROM " + table))
        .containsExactly(
            Arrays.asList(
                "2026-01-05T09:00:00.000123Z",
                "1970-01-02T00:00:00.000Z",
                "SELL",
                "-12.34",
                new UUID(1, 2).toString(),
                null,
                "{\"a\":1}",
                "x"));
    assertThat(
            server.query("SELECT \"column\" FROM table_columns('" + table + "') WHERE designated"))
        .containsExactly(List.of("ts"));
  }
}
