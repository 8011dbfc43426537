package io.qwp.benchmarks.flink;

import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/** The other end of each benchmark job, and the ILP peer, as Flink SQL tables. */
public final class BenchTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  private static final String CONNECTOR = "'connector' = 'bench'";

  static final String GENERIC_ROWS = CONNECTOR;
  static final String BINARY_ROWS = CONNECTOR + ", 'binary' = 'true'";
  static final String CHECKSUM = CONNECTOR;
  static final String TOTALS = CONNECTOR + ", 'totals' = 'true'";

  static String paced(int rowsPerSecond) {
    return CONNECTOR + ", 'rate' = '" + rowsPerSecond + "'";
  }

  static String ilp(String connectString) {
    return CONNECTOR + ", 'ilp' = '" + connectString + "'";
  }

  @Override
  public String factoryIdentifier() {
    return "bench";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    Map<String, String> options = context.getCatalogTable().getOptions();
    return new GeneratedRows(
        context.getPhysicalRowDataType(),
        options.containsKey("binary"),
        Integer.parseInt(options.getOrDefault("rate", "0")));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    if (context.getCatalogTable().getOptions().containsKey("totals")) {
      return new AppendSink(init -> new FilteredTotals());
    }
    String ilp = context.getCatalogTable().getOptions().get("ilp");
    return new AppendSink(
        ilp == null
            ? init -> new ChecksumWriter()
            : init -> new IlpWriter<>(ilp, new IlpRowData()));
  }

  private record AppendSink(Sink<RowData> sink) implements DynamicTableSink {
    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
      return ChangelogMode.insertOnly();
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
      return SinkV2Provider.of(sink);
    }

    @Override
    public DynamicTableSink copy() {
      return this;
    }

    @Override
    public String asSummaryString() {
      return "bench";
    }
  }
}
