package io.qwp.flink.catalog;

import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.flink.common.FlinkCaller;
import io.qwp.flink.sink.QwpSinkOptions;
import io.qwp.flink.table.CatalogDefaults;
import io.qwp.flink.table.QwpDynamicTableFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/**
 * Converts a table's declaration into a Flink table. The result depends on what Flink is going to
 * use it for.
 */
@Internal
public final class CatalogTables {
  private final @Nullable String rowtime;
  private final CatalogDefaults defaults;
  private final ReadableConfig session;
  private final SchemaResolver resolver = new SchemaResolver();

  /**
   * Creates the converter.
   *
   * @param rowtime the name of the computed column that carries the watermark, or null if tables
   *     get none
   */
  public CatalogTables(@Nullable String rowtime, CatalogDefaults defaults, ReadableConfig session) {
    this.rowtime = rowtime;
    this.defaults = defaults;
    this.session = session;
  }

  /**
   * Describes a table to Flink.
   *
   * <p>QuestDB's key columns may hold NULL, and Flink refuses to resolve such a key. The planner
   * can work with one, however, and must know about the NULLs to give right answers, so it gets a
   * schema that is already resolved. A copy made with {@code LIKE} gets the key as NOT NULL, and
   * {@code TableEnvironment.from} gets no key.
   */
  public CatalogTable describe(DeclaredTable declared) {
    Declaration declaration = declared.declaration();
    List<String> key = declaration.key();
    boolean nullableKey =
        declaration.columns().stream().anyMatch(c -> key.contains(c.getName()) && isNullable(c));
    Optional<Rowtime> time = rowtimeOf(declared);
    if (nullableKey && FlinkCaller.isOpeningATableApiHandle()) {
      return table(declared, schema(declaration.columns(), List.of(), time));
    }
    CatalogTable table = table(declared, schema(declaration.columns(), key, time));
    boolean streaming = session.get(ExecutionOptions.RUNTIME_MODE) != RuntimeExecutionMode.BATCH;
    boolean dimension = time.isPresent() && streaming && FlinkCaller.isPlanningASnapshot();
    if (!nullableKey && !dimension) {
      return table;
    }
    List<Column> columns = new ArrayList<>(declaration.columns());
    UniqueConstraint primaryKey =
        key.isEmpty() ? null : UniqueConstraint.primaryKey("PK_" + String.join("_", key), key);
    if (time.isEmpty()) {
      return new ResolvedCatalogTable(table, new ResolvedSchema(columns, List.of(), primaryKey));
    }
    if (dimension) {
      // Flink does not plan a lookup join on a table that has a watermark.
      columns.add(time.get().withoutWatermark());
      return new ResolvedCatalogTable(table, new ResolvedSchema(columns, List.of(), primaryKey));
    }
    ResolvedSchema parsed = resolver.resolve(schema(columns, List.of(), time));
    var computed = (Column.ComputedColumn) parsed.getColumn(time.get().name()).orElseThrow();
    columns.add(
        streaming ? computed : Column.computed(computed.getName(), computed.getExpression()));
    return new ResolvedCatalogTable(
        table, new ResolvedSchema(columns, parsed.getWatermarkSpecs(), primaryKey));
  }

  /**
   * Returns the rowtime column for a table. There is one only if a declared column shows the
   * designated timestamp without any conversion.
   */
  private Optional<Rowtime> rowtimeOf(DeclaredTable declared) {
    TableSchema table = declared.stored();
    List<Column> columns = declared.declaration().columns();
    String zone = QwpSinkOptions.TIME_ZONE.key();
    boolean zoned =
        declared.declaration().options().containsKey(zone) || defaults.toMap().containsKey(zone);
    for (Column column : columns) {
      LogicalType type = column.getDataType().getLogicalType();
      boolean asStored =
          type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
              || (type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE) && !zoned);
      if (rowtime != null && asStored && column.getName().equals(table.timestampColumn())) {
        return Optional.of(Rowtime.of(rowtime, columns, column));
      }
    }
    return Optional.empty();
  }

  private CatalogTable table(DeclaredTable declared, Schema schema) {
    Map<String, String> options = new HashMap<>(declared.declaration().options());
    options.put(FactoryUtil.CONNECTOR.key(), QwpDynamicTableFactory.IDENTIFIER);
    options.put(CatalogDefaults.REFERENCE, defaults.referenceTo(declared.stored().name()));
    return CatalogTable.newBuilder().schema(schema).options(options).build();
  }

  private static Schema schema(List<Column> columns, List<String> key, Optional<Rowtime> time) {
    Schema.Builder schema = Schema.newBuilder();
    for (Column column : columns) {
      String name = column.getName();
      schema.column(
          name, key.contains(name) ? column.getDataType().notNull() : column.getDataType());
    }
    time.ifPresent(rowtime -> rowtime.addTo(schema));
    return key.isEmpty() ? schema.build() : schema.primaryKey(key).build();
  }

  private static boolean isNullable(Column column) {
    return column.getDataType().getLogicalType().isNullable();
  }
}
