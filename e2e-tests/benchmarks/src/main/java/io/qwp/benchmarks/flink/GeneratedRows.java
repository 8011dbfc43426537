package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.Trial;
import java.util.function.LongFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.function.SerializableFunction;

/** The trial's rows as a table, as fast as they are taken if the rate is 0. */
record GeneratedRows(DataType rowType, boolean binary, int rowsPerSecond)
    implements ScanTableSource {
  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    TypeInformation<RowData> type = context.createTypeInformation(rowType);
    RowType fields = (RowType) rowType.getLogicalType();
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext provider, StreamExecutionEnvironment env) {
        return Generator.stream(env, Trial.current(), rowsPerSecond, type, maker(fields, binary));
      }

      @Override
      public boolean isBounded() {
        return true;
      }
    };
  }

  private static SerializableFunction<Trial, LongFunction<RowData>> maker(
      RowType fields, boolean binary) {
    return trial -> binary ? new RowMaker(trial).binary(fields) : new RowMaker(trial);
  }

  @Override
  public DynamicTableSource copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "generated";
  }
}
