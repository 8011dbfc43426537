package io.qwp.flink.source.catalog;

import io.qwp.client.table.schema.Sql;
import io.qwp.client.table.schema.TableSchema;
import io.qwp.flink.common.FlinkTypes;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.table.QwpDynamicTableFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/** What a QuestDB table looks like to Flink, and what of a Flink table QuestDB can keep. */
@Internal
public final class CatalogTables {
  private static final Set<String> OPTIONS_OF_A_NEW_TABLE =
      Set.of(FactoryUtil.CONNECTOR.key(), QwpOptions.TIMESTAMP_COLUMN.key());

  private CatalogTables() {}

  /**
   * Describes a table. One with a key is returned resolved, since Flink itself resolves no key that
   * may hold NULL.
   *
   * @param rowtime names a computed column with the watermark. Flink allows none on the designated
   *     timestamp itself, which is finer than a millisecond.
   */
  public static CatalogTable describe(
      TableSchema table, @Nullable String rowtime, SchemaResolver resolver) {
    List<String> key = isKeyed(table) ? table.dedupKeys() : List.of();
    UniqueConstraint primaryKey =
        key.isEmpty() ? null : UniqueConstraint.primaryKey("PK_" + String.join("_", key), key);
    List<Column> columns =
        table.visibleColumns().stream().map(column -> physical(column, table)).toList();
    if (rowtime == null || table.timestampColumn() == null) {
      return resolved(new ResolvedSchema(columns, List.of(), primaryKey));
    }
    String free = rowtime;
    while (table.column(free).isPresent()) {
      free = "_" + free;
    }
    String timestamp = table.timestampColumn().replace("`", "``");
    Schema.Builder schema =
        Schema.newBuilder()
            .fromResolvedSchema(ResolvedSchema.of(columns))
            .columnByExpression(free, "CAST(`" + timestamp + "` AS TIMESTAMP_LTZ(3))")
            .watermark(free, "SOURCE_WATERMARK()");
    if (primaryKey == null) {
      return unresolved(schema);
    }
    ResolvedSchema parsed = resolver.resolve(schema.build());
    List<Column> withRowtime = new ArrayList<>(columns);
    withRowtime.add(parsed.getColumn(free).orElseThrow());
    return resolved(new ResolvedSchema(withRowtime, parsed.getWatermarkSpecs(), primaryKey));
  }

  private static CatalogTable resolved(ResolvedSchema schema) {
    return new ResolvedCatalogTable(
        unresolved(Schema.newBuilder().fromResolvedSchema(schema)), schema);
  }

  private static Column physical(io.qwp.client.table.schema.Column column, TableSchema table) {
    DataType type = FlinkTypes.toFlink(column.type());
    boolean neverNull = column.name().equals(table.timestampColumn()) && isKeyed(table);
    return Column.physical(column.name(), neverNull ? type.notNull() : type);
  }

  /** Keys that include the row id only make writes repeatable. */
  private static boolean isKeyed(TableSchema table) {
    return !table.dedupKeys().isEmpty() && !Sql.containsName(table.dedupKeys(), TableSchema.ROW_ID);
  }

  private static CatalogTable unresolved(Schema.Builder schema) {
    return CatalogTable.newBuilder()
        .schema(schema.build())
        .options(Map.of(FactoryUtil.CONNECTOR.key(), QwpDynamicTableFactory.IDENTIFIER))
        .build();
  }

  /** Refuses the parts of a definition that the next description would silently lack. */
  public static void checkStorable(ResolvedCatalogTable table) {
    ResolvedSchema schema = table.getResolvedSchema();
    if (!schema.getWatermarkSpecs().isEmpty()
        || !schema.getColumns().stream().allMatch(column -> column.isPhysical())) {
      throw notStorable("a watermark, or a computed or metadata column");
    }
    if (table.isPartitioned()) {
      throw new ValidationException(
          "QuestDB partitions only by time. Use the option 'sink.partition-by' in place of PARTITIONED BY.");
    }
    String connector =
        table
            .getOptions()
            .getOrDefault(FactoryUtil.CONNECTOR.key(), QwpDynamicTableFactory.IDENTIFIER);
    if (!connector.equals(QwpDynamicTableFactory.IDENTIFIER)) {
      throw notStorable("a table of the connector '" + connector + "'");
    }
    for (String option : table.getOptions().keySet()) {
      if (!option.startsWith("sink.") && !OPTIONS_OF_A_NEW_TABLE.contains(option)) {
        throw notStorable("the option '" + option + "'");
      }
    }
  }

  private static ValidationException notStorable(String what) {
    return new ValidationException(
        "QuestDB cannot store " + what + ". Use CREATE TEMPORARY TABLE for that.");
  }
}
