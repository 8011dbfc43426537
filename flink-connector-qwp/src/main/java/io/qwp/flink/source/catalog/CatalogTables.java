package io.qwp.flink.source.catalog;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.Sql;
import io.qwp.client.table.schema.TableSchema;
import io.qwp.flink.common.FlinkTypes;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.table.QwpDynamicTableFactory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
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
   * Describes a table.
   *
   * @param rowtime names a computed column with the watermark. Flink allows none on the designated
   *     timestamp itself, which is finer than a millisecond.
   */
  public static CatalogTable describe(TableSchema table, @Nullable String rowtime) {
    // Keys that include the row id only make writes repeatable.
    List<String> key =
        Sql.containsName(table.dedupKeys(), TableSchema.ROW_ID) ? List.of() : table.dedupKeys();
    Schema.Builder schema = Schema.newBuilder();
    for (Column column : table.visibleColumns()) {
      DataType type = FlinkTypes.toFlink(column.type());
      schema.column(column.name(), key.contains(column.name()) ? type.notNull() : type);
    }
    if (!key.isEmpty()) {
      schema.primaryKey(key);
    }
    if (rowtime != null && table.timestampColumn() != null) {
      String free = rowtime;
      while (table.column(free).isPresent()) {
        free = "_" + free;
      }
      String timestamp = table.timestampColumn().replace("`", "``");
      schema.columnByExpression(free, "CAST(`" + timestamp + "` AS TIMESTAMP_LTZ(3))");
      schema.watermark(free, "SOURCE_WATERMARK()");
    }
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
