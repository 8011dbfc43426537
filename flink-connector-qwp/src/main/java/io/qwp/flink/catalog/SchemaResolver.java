package io.qwp.flink.catalog;

import io.qwp.flink.table.QwpDynamicTableFactory;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.jspecify.annotations.Nullable;

/**
 * Has Flink's planner parse a schema's expressions, as a compiled plan can hold no others. A
 * catalog is given no planner, so this starts one on first use. Thread-safe.
 */
final class SchemaResolver {
  private @Nullable TableEnvironment planner;

  synchronized ResolvedSchema resolve(Schema schema) {
    if (planner == null) {
      planner = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    }
    return planner
        .from(
            TableDescriptor.forConnector(QwpDynamicTableFactory.IDENTIFIER).schema(schema).build())
        .getResolvedSchema();
  }
}
