package io.qwp.benchmarks.flink;

import io.questdb.client.Sender;
import io.qwp.benchmarks.BenchCase;
import io.qwp.benchmarks.BenchCase.Kind;
import io.qwp.benchmarks.Contender;
import io.qwp.benchmarks.Numbers;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import io.qwp.flink.sink.QwpSink;
import io.qwp.flink.sink.QwpSinkBuilder;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

/**
 * Jobs whose rows hold a shape's strings in {@code tags} and its numbers in {@code fields}, as
 * nested rows or as maps. Every form fills the same columns.
 */
final class NestedWrites {
  static final BenchCase ROWS =
      versus(
          "flink-sink-nested",
          trial -> qwp(trial, Form.ROWS),
          new Contender("flat columns", trial -> qwp(trial, Form.FLAT)));

  static final BenchCase MAPS =
      versus(
          "flink-sink-expanded",
          trial -> qwp(trial, Form.MAPS),
          new Contender("ILP/TCP sink", NestedWrites::ilp));

  /** Only the timestamp differs between repetitions of a row, which keeps the generator cheap. */
  private static final int DISTINCT_ROWS = 4000;

  private static final int TIMESTAMP = 0;

  private enum Form {
    FLAT,
    ROWS,
    MAPS
  }

  private NestedWrites() {}

  private static BenchCase versus(String name, Contender.Job ours, Contender peer) {
    return new BenchCase(
        name,
        Kind.WRITE,
        Shape.HEADLINE,
        6_000_000,
        1_600_000,
        Contender.ours(ours),
        List.of(peer));
  }

  private static void qwp(Trial trial, Form form) throws Exception {
    Shape shape = trial.shape();
    QwpSinkBuilder<RowData> sink =
        QwpSink.<RowData>builder()
            .setUrl(trial.server().qwp())
            .setTable(trial.table())
            .setRowType(type(shape, form));
    if (form == Form.MAPS) {
      createTable(trial);
      sink.setExpandColumns("tags", "fields").setSymbolColumns("tags");
    } else {
      sink.setSymbolColumns(
          shape.symbolColumns().stream().map(name -> "tags_" + name).toArray(String[]::new));
    }
    write(trial, form, sink.build());
  }

  /** The server adds a column for each key. Column names are precomputed, in the peer's favour. */
  private static void ilp(Trial trial) throws Exception {
    createTable(trial);
    String table = trial.table();
    String connectString = trial.server().ilpTcp();
    boolean longs = trial.shape().numbers() == Numbers.LONG;
    write(
        trial,
        Form.MAPS,
        init -> {
          Map<String, String> tags = new HashMap<>();
          Map<String, String> fields = new HashMap<>();
          return new IlpWriter<>(
              connectString, (sender, row) -> put(sender.table(table), row, tags, fields, longs));
        });
  }

  private static void put(
      Sender sender,
      RowData row,
      Map<String, String> tags,
      Map<String, String> fields,
      boolean longs) {
    ArrayData keys = row.getMap(1).keyArray();
    ArrayData values = row.getMap(1).valueArray();
    for (int i = 0; i < keys.size(); i++) {
      String column = tags.computeIfAbsent(keys.getString(i).toString(), key -> "tags_" + key);
      sender.symbol(column, values.getString(i).toString());
    }
    keys = row.getMap(2).keyArray();
    values = row.getMap(2).valueArray();
    for (int i = 0; i < keys.size(); i++) {
      String column = fields.computeIfAbsent(keys.getString(i).toString(), key -> "fields_" + key);
      if (longs) {
        sender.longColumn(column, values.getLong(i));
      } else {
        sender.doubleColumn(column, values.getDouble(i));
      }
    }
    sender.at(ChecksumWriter.micros(row, TIMESTAMP), ChronoUnit.MICROS);
  }

  private static void createTable(Trial trial) {
    trial
        .server()
        .sql()
        .execute(
            "CREATE TABLE %s (ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
                .formatted(trial.table()));
  }

  private static void write(Trial trial, Form form, Sink<RowData> sink) throws Exception {
    StreamExecutionEnvironment env = FlinkJobs.newEnvironment();
    InternalTypeInfo<RowData> type = InternalTypeInfo.of(type(trial.shape(), form));
    Generator.stream(env, trial, 0, type, current -> rows(current, form)).sinkTo(sink);
    FlinkJobs.start(env).await();
  }

  private static RowType type(Shape shape, Form form) {
    String number = shape.numbers() == Numbers.LONG ? "BIGINT" : "DOUBLE";
    String text =
        "ROW<ts TIMESTAMP_LTZ(6), %s, %s>"
            .formatted(
                declare("tags", shape.symbolColumns(), "STRING", form),
                declare("fields", shape.numberColumns(), number, form));
    return (RowType) LogicalTypeParser.parse(text, NestedWrites.class.getClassLoader());
  }

  private static String declare(String group, List<String> names, String type, Form form) {
    String prefix = form == Form.FLAT ? group + "_" : "";
    String columns = String.join(", ", names.stream().map(n -> prefix + n + " " + type).toList());
    return switch (form) {
      case FLAT -> columns;
      case ROWS -> group + " ROW<" + columns + ">";
      case MAPS -> group + " MAP<STRING, " + type + ">";
    };
  }

  private static LongFunction<RowData> rows(Trial trial, Form form) {
    Shape shape = trial.shape();
    RowMaker flat = new RowMaker(trial);
    GenericRowData[] made = new GenericRowData[DISTINCT_ROWS];
    Arrays.setAll(
        made,
        row -> {
          GenericRowData source = (GenericRowData) flat.apply(row);
          List<Object> values = new ArrayList<>(List.of(TimestampData.fromEpochMillis(0)));
          values.addAll(group(source, 0, shape.symbolColumns(), form));
          values.addAll(group(source, shape.symbolColumns().size(), shape.numberColumns(), form));
          return GenericRowData.of(values.toArray());
        });
    return row -> {
      long micros = shape.micros(row);
      GenericRowData data = made[(int) (row % DISTINCT_ROWS)];
      data.setField(
          TIMESTAMP, TimestampData.fromEpochMillis(micros / 1000, (int) (micros % 1000) * 1000));
      return data;
    };
  }

  /** Maps are hash maps, as Flink's JSON and Avro formats make them. */
  private static List<Object> group(GenericRowData flat, int first, List<String> names, Form form) {
    Object[] values = new Object[names.size()];
    Arrays.setAll(values, i -> flat.getField(first + i));
    Map<StringData, Object> map = new HashMap<>();
    names.forEach(name -> map.put(StringData.fromString(name), values[map.size()]));
    return switch (form) {
      case FLAT -> List.of(values);
      case ROWS -> List.of(GenericRowData.of(values));
      case MAPS -> List.of(new GenericMapData(map));
    };
  }
}
