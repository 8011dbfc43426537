package io.qwp.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

/** Each kind of DataStream element, through one job since jobs are slow to start. */
class ElementTypesITCase {
  private static final Queue<BadRow> BAD_ROWS = new ConcurrentLinkedQueue<>();
  private static final LocalDateTime TIME = LocalDateTime.parse("2024-03-31T02:30:00.123456789");
  private static final String ID = "00112233-4455-6677-8899-aabbccddeeff";

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("elements");

  public static class Reading {
    public LocalDateTime time = TIME;
  }

  public static class Sample extends Reading {
    public static int notAColumn;
    public transient Object norThis;
    public int n;
    public Short missing;
    public String text;
    public byte[] bytes = new byte[1];
    public double[][] grid = new double[1][2];
    public DayOfWeek day = DayOfWeek.MONDAY;
    public UUID id = UUID.fromString(ID);
    public BigDecimal amount = new BigDecimal("12.34");
    public LocalDate date = LocalDate.parse("1969-07-20");
  }

  private static final class Squares implements RowSerializer<Long> {
    private static final long serialVersionUID = 1L;

    @Override
    public List<Column> fields() {
      return List.of(new Column("square", ColumnType.SHORT));
    }

    @Override
    public void serialize(Long n, RowWriter row) {
      row.putLong(0, n * n);
    }
  }

  private <T> QwpSinkBuilder<T> sink(String suffix) {
    return QwpSink.<T>builder().setUrl(server.url()).setTable(table + suffix);
  }

  private static DataStream<Sample> oneMutatedObject(DataStream<Long> numbers) {
    return numbers.map(
        new MapFunction<Long, Sample>() {
          private transient Sample sample;

          @Override
          public Sample map(Long n) {
            sample = sample == null ? new Sample() : sample;
            sample.n = n.intValue();
            sample.text = "t" + n;
            sample.bytes[0] = n.byteValue();
            sample.grid[0][1] = n;
            return sample;
          }
        });
  }

  private static DataStream<Row> changelog(DataStream<Long> numbers, TypeInformation<Row> type) {
    return numbers
        .filter(n -> n < 5)
        .map(
            n ->
                switch (n.intValue()) {
                  case 0 -> Row.ofKind(RowKind.INSERT, "a", 1, TIME);
                  case 1 -> Row.ofKind(RowKind.INSERT, "b", 1, TIME);
                  case 2 -> Row.ofKind(RowKind.UPDATE_BEFORE, "a", 1, TIME);
                  case 3 -> Row.ofKind(RowKind.UPDATE_AFTER, "a", 2, TIME);
                  default -> Row.ofKind(RowKind.DELETE, "b", 9, TIME);
                },
            type);
  }

  @Test
  void pojosRowsAndSerializersAreWrittenFromReusedObjects() throws Exception {
    StreamExecutionEnvironment env = SinkCluster.env("pipeline.object-reuse", "true");
    DataStream<Long> numbers = env.fromSequence(0, 999);
    DataStream<Sample> samples = oneMutatedObject(numbers);
    samples.sinkTo(
        this.<Sample>sink("pojo")
            .setType(samples.getType())
            .setColumnType("amount", ColumnType.decimal(10, 2))
            .build());
    String letters = table + "letters";
    samples.sinkTo(
        this.<Sample>sink("refused")
            .setType(samples.getType())
            .setColumnType("amount", ColumnType.decimal(1, 0))
            .setBadRows(BadRowPolicy.DEAD_LETTER)
            .setDeadLetterTable(letters)
            .build());
    TypeInformation<Row> rowType =
        Types.ROW_NAMED(
            new String[] {"k", "v", "ts"}, Types.STRING, Types.INT, Types.LOCAL_DATE_TIME);
    for (Deletes deletes : List.of(Deletes.IGNORE, Deletes.TOMBSTONE)) {
      changelog(numbers, rowType)
          .sinkTo(
              this.<Row>sink(deletes.name())
                  .setType(rowType)
                  .setPrimaryKey("k", "ts")
                  .setDeletes(deletes)
                  .build());
    }
    String odd = table + "odd";
    numbers.sinkTo(
        this.<Long>sink("even")
            .setSerializer(new Squares())
            .setTableSelector(n -> n % 2 == 0 ? null : odd)
            .setBadRowHandler(row -> BAD_ROWS.add(row))
            .build());
    env.execute();

    String pojo = table + "pojo";
    assertThat(
            server.rows(
                pojo,
                "SELECT count() FROM " + pojo + " WHERE text = concat('t', n) AND grid[1][2] = n"))
        .containsExactly(List.of(1000L));
    assertThat(
            server.query(
                "SELECT time, missing, base64(bytes, 9), day, id, amount, date FROM "
                    + pojo
                    + " WHERE n = 7"))
        .containsExactly(
            Arrays.asList(
                TIME + "Z", null, "Bw==", "MONDAY", ID, "12.34", "1969-07-20T00:00:00.000Z"));
    assertThat(server.rows(table + "IGNORE", "SELECT k, v FROM " + table + "IGNORE ORDER BY k"))
        .containsExactly(List.of("a", 2L), List.of("b", 1L));
    assertThat(
            server.rows(
                table + "TOMBSTONE", "SELECT k, v, deleted FROM " + table + "TOMBSTONE ORDER BY k"))
        .containsExactly(List.of("a", 2L, false), List.of("b", 9L, true));
    assertThat(List.of(server.count(table + "even"), server.count(odd))).containsExactly(91L, 91L);
    assertThat(server.rows(letters, "SELECT row_json FROM " + letters))
        .hasSize(1000)
        .doesNotHaveDuplicates()
        .anySatisfy(
            letter ->
                assertThat((String) letter.get(0))
                    .contains("\"text\":\"t7\",\"bytes\":\"Bw==\",\"grid\":[[0.0,7.0]]"));
    assertThat(BAD_ROWS)
        .hasSize(818)
        .first()
        .extracting(BadRow::json)
        .isEqualTo("{\"square\":33124}");
  }
}
