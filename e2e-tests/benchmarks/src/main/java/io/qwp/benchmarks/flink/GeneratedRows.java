package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.util.Collector;

/** The trial's rows, in one reused row whose strings are Java strings: the peers' best case. */
record GeneratedRows(DataType rowType) implements ScanTableSource {
  private static final int BLOCK_ROWS = 1000;

  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    TypeInformation<RowData> type = context.createTypeInformation(rowType);
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext provider, StreamExecutionEnvironment env) {
        Trial trial = Trial.current();
        return env.fromSequence(0, (trial.rows() - 1) / BLOCK_ROWS)
            .flatMap(new Blocks(trial.shape(), trial.rows()), type);
      }

      @Override
      public boolean isBounded() {
        return true;
      }
    };
  }

  @Override
  public DynamicTableSource copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "generated";
  }

  private static final class Blocks implements FlatMapFunction<Long, RowData> {
    private static final long serialVersionUID = 1L;

    private final Shape shape;
    private final int rows;
    private transient StringData[][] symbols = new StringData[0][];

    Blocks(Shape shape, int rows) {
      this.shape = shape;
      this.rows = rows;
    }

    @Override
    public void flatMap(Long block, Collector<RowData> out) throws InterruptedException {
      if (block == 0) {
        symbols =
            IntStream.range(0, shape.symbolColumns().size())
                .mapToObj(
                    c ->
                        shape.symbols(c).stream()
                            .map(StringData::fromString)
                            .toArray(StringData[]::new))
                .toArray(StringData[][]::new);
        Trial.current().startWhenIdle();
      }
      int numbers = shape.numberColumns().size();
      GenericRowData data = new GenericRowData(symbols.length + numbers + 1);
      long end = Math.min(rows, (block + 1) * BLOCK_ROWS);
      for (long row = block * BLOCK_ROWS; row < end; row++) {
        int field = 0;
        for (int column = 0; column < symbols.length; column++) {
          data.setField(field++, symbols[column][shape.symbolIndex(column, row)]);
        }
        for (int column = 0; column < numbers; column++) {
          if (shape.hasDoubles()) {
            data.setField(field++, shape.doubleValue(column, row));
          } else {
            data.setField(field++, shape.longValue(column, row));
          }
        }
        long micros = shape.micros(row);
        data.setField(
            field, TimestampData.fromEpochMillis(micros / 1000, (int) (micros % 1000) * 1000));
        out.collect(data);
      }
    }
  }
}
