package io.qwp.suites.cluster;

import static io.qwp.suites.cluster.RecipeJobs.check;

import io.qwp.testkit.HttpSql;
import java.util.List;

/** The recipes that read Kafka. Every value of an event follows from its id. */
final class KafkaRecipes {
  private static final long EVENTS = 30_000;
  private static final long START_MILLIS = 1_767_225_600_000L;

  /** One event in this many has its time in seconds. */
  private static final long BAD_EVERY = 1000;

  private final RecipeJobs jobs;
  private final KafkaBroker kafka;
  private final HttpSql questDb;

  KafkaRecipes(RecipeJobs jobs, KafkaBroker kafka) {
    this.jobs = jobs;
    this.kafka = kafka;
    questDb = jobs.questDb();
  }

  /** Each third of the events brings a new metric. The TaskManager dies during the second. */
  String json() {
    FlinkProcess producer = kafka.producer("events");
    produce(producer, 0);
    jobs.await("the topic exists", () -> kafka.hasTopic("events"));
    jobs.submit("JSON from Kafka", "localhost:9092", kafka.address());
    jobs.await("events arrive", () -> questDb.count("events") > 0);
    produce(producer, 1);
    jobs.killTaskManager();
    produce(producer, 2);
    long bad = EVENTS / BAD_EVERY;
    long good = EVENTS - bad;
    jobs.await("every event arrives", () -> questDb.count("events") >= good);
    jobs.finish();

    check("stored events", questDb.count("events"), good);
    check(
        "distinct events with the right values",
        questDb.queryLong(
            """
            SELECT count_distinct(id) FROM events
            WHERE sent_ms::LONG = (%d + id) * 1000 AND path = concat('["p', id, '"]')
              AND coalesce(metrics_m0, metrics_m1, metrics_m2) = id / 2.0
              AND CASE WHEN id %% 10 = 0 THEN device_is_null AND device_name IS NULL
                ELSE device_name = concat('d', id %% 7) AND device_online = (id %% 2 = 0) END
            """
                .formatted(START_MILLIS)),
        good);
    check(
        "dead letters, and those that name the unit",
        questDb.rows(
            "qwp_dead_letters",
            "SELECT count(), count_distinct(CASE WHEN reason LIKE '%timestamp-unit%' THEN row_json END) FROM qwp_dead_letters"),
        List.of(List.of(bad, bad)));
    return "Kafka JSON: %d events stored once and %d dead letters, through a killed TaskManager."
        .formatted(good, bad);
  }

  /** Flink's own Avro format writes the events. */
  String avro() {
    String script = String.join("", jobs.recipe("Avro from Kafka").examples("sql"));
    String topic = script.substring(0, script.indexOf(';') + 1);
    jobs.execute(
        topic.replace("localhost:9092", kafka.address())
            + """

            CREATE TABLE ids (id BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '100000',
              'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '%d');
            INSERT INTO kafka_orders SELECT id, TIMESTAMPADD(SECOND, CAST(id AS INT), TIMESTAMP '2026-01-01 00:00:00.000'),
              ROW('c' || CAST(id AS STRING), 'PT'), ARRAY[ROW('s', CAST(id + 0.25 AS DECIMAL(10, 2)))] FROM ids;
            DROP TABLE kafka_orders;
            """
                .formatted(EVENTS));
    jobs.await("the topic exists", () -> kafka.hasTopic("orders"));
    jobs.submit("Avro from Kafka", "localhost:9092", kafka.address());
    jobs.await("every order arrives", () -> questDb.count("orders") >= EVENTS);
    jobs.finish();

    check("stored orders", questDb.count("orders"), EVENTS);
    check(
        "distinct orders with the right values",
        questDb.queryLong(
            """
            SELECT count_distinct(id) FROM orders
            WHERE placed::LONG = %d * 1000 + id * 1000000 AND customer_name = concat('c', id)
              AND items = concat('[{"sku":"s","price":', id, '.25}]')
            """
                .formatted(START_MILLIS)),
        EVENTS);
    return "Kafka Avro: %d orders stored once.".formatted(EVENTS);
  }

  private static void produce(FlinkProcess producer, long third) {
    StringBuilder lines = new StringBuilder();
    for (long id = third * EVENTS / 3; id < (third + 1) * EVENTS / 3; id++) {
      String device =
          id % 10 == 0
              ? "null"
              : "{\"name\": \"d%d\", \"online\": %b}".formatted(id % 7, id % 2 == 0);
      long time = id % BAD_EVERY == 1 ? START_MILLIS / 1000 : START_MILLIS + id;
      lines.append(
          "{\"id\": %d, \"sent_ms\": %d, \"device\": %s, \"metrics\": {\"m%d\": %s}, \"path\": [\"p%1$d\"]}\n"
              .formatted(id, time, device, third, id / 2.0));
    }
    producer.type(lines.toString());
  }
}
