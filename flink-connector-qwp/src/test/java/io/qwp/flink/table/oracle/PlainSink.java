package io.qwp.flink.table.oracle;

import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.io.OutputFormat;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.RuntimeConverter;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.OutputFormatProvider;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Applies every change to a {@link PlainCatalog} table, by its key if it has one. */
final class PlainSink implements DynamicTableSink, SupportsOverwrite {
  private final String table;
  private final DataType type;
  private final int[] key;

  PlainSink(String table, DataType type, int[] key) {
    this.table = table;
    this.type = type;
    this.key = key;
  }

  /** Adds a row to a multiset, or takes it out again. */
  static void apply(Row change, List<Row> rows) {
    Row row = Row.copy(change);
    row.setKind(RowKind.INSERT);
    if (change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER) {
      rows.add(row);
    } else {
      rows.remove(row);
    }
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return requested;
  }

  @Override
  public void applyOverwrite(boolean overwrite) {
    PlainCatalog.rowsOf(table).clear();
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    return OutputFormatProvider.of(
        new Writer(table, context.createDataStructureConverter(type), key));
  }

  @Override
  public DynamicTableSink copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return table;
  }

  private static final class Writer implements OutputFormat<RowData> {
    private static final long serialVersionUID = 1L;
    private final String table;
    private final DataStructureConverter converter;
    private final int[] key;

    Writer(String table, DataStructureConverter converter, int[] key) {
      this.table = table;
      this.converter = converter;
      this.key = key;
    }

    @Override
    public void open(InitializationContext context) {
      converter.open(RuntimeConverter.Context.create(PlainSink.class.getClassLoader()));
    }

    @Override
    public void writeRecord(RowData record) {
      Row change = (Row) converter.toExternal(record);
      List<Row> rows = PlainCatalog.rowsOf(table);
      if (key.length > 0) {
        rows.removeIf(row -> keyOf(row).equals(keyOf(change)));
      }
      apply(change, rows);
    }

    private List<Object> keyOf(Row row) {
      return Arrays.stream(key).mapToObj(row::getField).toList();
    }

    @Override
    public void configure(Configuration parameters) {}

    @Override
    public void close() {}
  }
}
