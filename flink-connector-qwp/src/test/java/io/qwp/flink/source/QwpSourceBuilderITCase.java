package io.qwp.flink.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.schema.Column;
import io.qwp.flink.source.split.ReadSpec;
import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.lineage.SourceLineageVertex;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

public class QwpSourceBuilderITCase {
  private static final QwpServer SERVER = QwpServer.shared();
  private static final String TABLE = QwpServer.uniqueTable("trades");

  private final QwpSourceBuilder builder = QwpSource.builder().setUrl(SERVER.url()).setTable(TABLE);

  /** Names its fields in Java's way, and not in the table's order. */
  public record Trade(Instant ts, long tradeId, String sym, BigDecimal price) {}

  /** A POJO with a field that is not read. */
  public static final class Levels {
    public Integer size;
    public double[] levels;
    public transient String note;
  }

  private record Unreadable(URI sym) {}

  @BeforeAll
  static void fill() {
    SERVER.execute(
        "CREATE TABLE "
            + TABLE
            + " (trade_id LONG, sym SYMBOL, price DECIMAL(8,2), size INT, levels DOUBLE[], _qwp_id LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL");
    SERVER.execute(
        "INSERT INTO "
            + TABLE
            + " VALUES (1, 'a', 1.50m, 7, ARRAY[1.0], 0, 1000), (2, 'b', NULL, NULL, ARRAY[2.0], 0, 2000), (3, 'b', 3m, 9, NULL, 0, 3000)");
  }

  @Test
  void givesRecordsWithinATimeRange() throws Exception {
    builder.setStart(Instant.EPOCH.plusNanos(1)).setEnd(Instant.ofEpochMilli(3));

    assertThat(stream(builder.build(Trade.class)).executeAndCollect(9))
        .containsExactly(
            new Trade(Instant.ofEpochMilli(1), 1, "a", new BigDecimal("1.50")),
            new Trade(Instant.ofEpochMilli(2), 2, "b", null));
  }

  @Test
  void givesPojosThatPassAFilter() throws Exception {
    List<Levels> read =
        stream(builder.setFilter("sym = 'b' OR false -- not a").build(Levels.class))
            .executeAndCollect(9);

    assertThat(read)
        .extracting(levels -> Row.of(levels.size, levels.levels))
        .containsExactly(Row.of(null, new double[] {2}), Row.of(9, null));
  }

  @Test
  void givesNamedRowsWithoutTheRowIdAndStampsThem() throws Exception {
    DataStream<String> described =
        stream(builder.setEnd(Instant.ofEpochMilli(2)).buildRows()).process(new Describe());

    assertThat(described.executeAndCollect(9))
        .containsExactly("[trade_id, sym, price, size, levels, ts] a at 1");
  }

  @Test
  void givesInternalRowsOfAQuery() throws Exception {
    var source =
        QwpSource.builder()
            .setUrl(SERVER.url())
            .setQuery("SELECT sym, count() FROM " + TABLE + ";")
            .buildRowData();

    assertThat(
            stream(source).map(row -> row.getString(0) + "=" + row.getLong(1)).executeAndCollect(9))
        .containsExactlyInAnyOrder("a=1", "b=2");
  }

  @Test
  void noReaderFallsIdleWithRowsBehindItUnlessAskedTo() {
    builder.setContinuous(true);

    assertThat(builder.spec().others()).isEqualTo(ReadSpec.OtherReaders.UNUSED);
    assertThat(builder.setParallelHistory(true).spec().others())
        .isEqualTo(ReadSpec.OtherReaders.IDLE);
  }

  @Test
  void reportsItsTableForLineage() {
    SourceLineageVertex vertex =
        (SourceLineageVertex) builder.setContinuous(true).buildRowData().getLineageVertex();

    assertThat(vertex.boundedness()).isEqualTo(Boundedness.CONTINUOUS_UNBOUNDED);
    assertThat(vertex.datasets())
        .extracting(dataset -> dataset.namespace() + "/" + dataset.name())
        .containsExactly("questdb://" + SERVER.address() + "/" + TABLE);
  }

  @Test
  void takesNamesAsTheyAreTyped() {
    builder.setTable(" `" + TABLE + "` ").setColumns(" SYM ", "\"size\"").setTimestampColumn(" ts");

    assertThat(builder.spec().scan().columns()).map(Column::name).containsExactly("sym", "size");
  }

  @Test
  void logsInWithAPasswordOrAToken() {
    try (QwpServer guarded = QwpServer.start(s -> s.basicAuth("ann", "a;b").bearerToken("t0ken"))) {
      Supplier<QwpSourceBuilder> source =
          () -> QwpSource.builder().setUrl(guarded.url()).setQuery("SELECT 1 one");

      assertThat(source.get().setUsername("ann").setPassword("a;b").spec().scan().columns())
          .hasSize(1);
      assertThat(source.get().setToken("t0ken").spec().scan().columns()).hasSize(1);
      assertThatThrownBy(() -> source.get().buildRows()).hasMessageContaining("401");
    }
  }

  @Test
  void refusesWhatCannotWork() {
    assertThatThrownBy(() -> builder.build(Unreadable.class))
        .hasMessageContainingAll("'sym'", "java.net.URI");
    assertThatThrownBy(() -> builder.setColumns("nope").buildRows())
        .hasMessageContainingAll("'nope'", "trade_id LONG");
    assertThatThrownBy(() -> builder.setStart(Instant.now()).setEnd(Instant.EPOCH).buildRows())
        .hasMessageContaining("is after the end time");
    assertThatThrownBy(() -> builder.setQuery("SELECT 1").buildRows())
        .hasMessageContaining("either a table or a query");
  }

  private static <T> DataStream<T> stream(QwpSource<T> source) {
    return SharedCluster.environment(1)
        .fromSource(source, WatermarkStrategy.noWatermarks(), "questdb");
  }

  private static final class Describe extends ProcessFunction<Row, String> {
    private static final long serialVersionUID = 1L;

    @Override
    public void processElement(Row row, Context context, Collector<String> out) {
      out.collect(
          row.getFieldNames(true) + " " + row.getField("sym") + " at " + context.timestamp());
    }
  }
}
