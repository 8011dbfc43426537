package io.qwp.flink.table.oracle;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.io.GenericInputFormat;
import org.apache.flink.api.common.io.NonParallelInput;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.RuntimeConverter;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.InputFormatProvider;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.table.types.DataType;

/** Scans a {@link PlainCatalog} table, and looks keys up by comparing every row. */
record PlainSource(String table, DataType type) implements ScanTableSource, LookupTableSource {

  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return InputFormatProvider.of(new Scan(table, context.createDataStructureConverter(type)));
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    int[] keys = Arrays.stream(context.getKeys()).mapToInt(path -> path[0]).toArray();
    return LookupFunctionProvider.of(
        new Lookup(table, context.createDataStructureConverter(type), keys));
  }

  @Override
  public DynamicTableSource copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return table;
  }

  private static List<RowData> read(String table, DataStructureConverter converter) {
    converter.open(RuntimeConverter.Context.create(PlainSource.class.getClassLoader()));
    return PlainCatalog.rowsOf(table).stream()
        .map(row -> (RowData) converter.toInternal(row))
        .toList();
  }

  private static final class Scan extends GenericInputFormat<RowData> implements NonParallelInput {
    private static final long serialVersionUID = 1L;
    private final String table;
    private final DataStructureConverter converter;
    private int next;

    Scan(String table, DataStructureConverter converter) {
      this.table = table;
      this.converter = converter;
    }

    @Override
    public boolean reachedEnd() {
      return next == PlainCatalog.rowsOf(table).size();
    }

    @Override
    public RowData nextRecord(RowData reuse) {
      return read(table, converter).get(next++);
    }
  }

  /** Flink calls a function only if its class is public. */
  public static final class Lookup extends LookupFunction {
    private static final long serialVersionUID = 1L;
    private final String table;
    private final DataStructureConverter converter;
    private final int[] keys;

    Lookup(String table, DataStructureConverter converter, int[] keys) {
      this.table = table;
      this.converter = converter;
      this.keys = keys;
    }

    @Override
    public Collection<RowData> lookup(RowData key) {
      return read(table, converter).stream()
          .filter(
              row ->
                  IntStream.range(0, keys.length)
                      .allMatch(i -> !key.isNullAt(i) && field(key, i).equals(field(row, keys[i]))))
          .toList();
    }

    private static Object field(RowData row, int position) {
      return ((GenericRowData) row).getField(position);
    }
  }
}
