package io.qwp.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.write.LossyKind;
import io.qwp.flink.source.QwpSource;
import io.qwp.testkit.QwpServer;
import java.net.URI;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class NestedObjectsITCase {
  record Geo(double lat, boolean exact) {}

  record Item(String sku, TimeUnit unit) {}

  record Order(
      long id,
      Instant time,
      LocalTime due,
      Geo geo,
      List<Item> items,
      Map<String, Set<Long>> tags) {}

  record Parsed(Map<String, Object> any, Map<String, Long> counts) {}

  record Unfit(Date when, Inner inner) {}

  record Inner(URI link) {}

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("objects");

  private <T> QwpSinkBuilder<T> sink() {
    return QwpSink.<T>builder().setUrl(server.url()).setTable(table);
  }

  private static Order order(long id) {
    return id == 0
        ? new Order(0, Instant.EPOCH, null, null, null, null)
        : new Order(
            id,
            Instant.EPOCH,
            LocalTime.NOON,
            new Geo(1.5, false),
            List.of(new Item("a", TimeUnit.DAYS)),
            Map.of("k", Set.of(7L)));
  }

  @Test
  void nestedRecordsAreWrittenAndReadWithDefaultOptions() throws Exception {
    StreamExecutionEnvironment env = SinkCluster.env("pipeline.object-reuse", "true");
    env.fromSequence(0, 1)
        .map(NestedObjectsITCase::order)
        .sinkTo(this.<Order>sink().setType(Order.class).build());
    env.execute();

    assertThat(
            server.rows(table, "SELECT geo_lat, geo_is_null, items FROM " + table + " ORDER BY id"))
        .containsExactly(
            Arrays.asList(null, true, null),
            List.of(1.5, false, "[{\"sku\":\"a\",\"unit\":\"DAYS\"}]"));
    QwpSource<Order> source =
        QwpSource.builder().setUrl(server.url()).setTable(table).build(Order.class);
    assertThat(
            env.fromSource(source, WatermarkStrategy.noWatermarks(), "orders")
                .map(Order::toString)
                .executeAndCollect(2))
        .containsExactlyInAnyOrder(order(0).toString(), order(1).toString());
  }

  @Test
  void aNestedRowExpandsAndItsAllowedChangesAreCounted() throws Exception {
    TypeInformation<Row> type =
        Types.ROW_NAMED(
            new String[] {"ms", "body"},
            Types.LONG,
            Types.ROW_NAMED(new String[] {"m"}, Types.MAP(Types.STRING, Types.DOUBLE)));
    StreamExecutionEnvironment env = SinkCluster.env();
    env.fromData(
            List.of(Row.of(1_700_000_000_000L, Row.of(Map.of("a", 1.0, "b", Double.NaN)))), type)
        .sinkTo(
            this.<Row>sink()
                .setType(type)
                .setTimestampColumn("ms")
                .setTimestampUnit(EpochUnit.MILLISECONDS)
                .setExpandColumns("body.m")
                .setLossyValues(LossyKind.NAN)
                .build());
    JobClient job = env.executeAsync();
    job.getJobExecutionResult().get();

    assertThat(server.rows(table, "SELECT ms, body_m_a, body_m_b FROM " + table))
        .containsExactly(Arrays.asList("2023-11-14T22:13:20.000000Z", 1.0, null));
    assertThat(SinkCluster.metric(job, "lossyValues.nan")).isEqualTo(1);
  }

  @Test
  void aWholeNumberInAnUntypedMapLeavesRoomForAFraction() throws Exception {
    StreamExecutionEnvironment env = SinkCluster.env("pipeline.object-reuse", "true");
    env.fromSequence(0, 1)
        .map(id -> new Parsed(id == 0 ? Map.of("n", 1) : Map.of("n", 2.5), Map.of("n", id)))
        .sinkTo(
            this.<Parsed>sink().setType(Parsed.class).setExpandColumns("any", "counts").build());
    env.execute();

    assertThat(server.rows(table, "SELECT any_n, counts_n FROM " + table + " ORDER BY 2"))
        .containsExactly(List.of(1.0, 0L), List.of(2.5, 1L));
  }

  @Test
  void everyFieldThatCannotBeStoredIsNamedAtOnce() {
    assertThatThrownBy(() -> this.<Unfit>sink().setType(Unfit.class))
        .hasMessageContainingAll("'when' is a java.util.Date", "'inner.link' is a java.net.URI");
  }
}
