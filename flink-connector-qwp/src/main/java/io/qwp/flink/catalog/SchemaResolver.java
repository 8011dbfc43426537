package io.qwp.flink.catalog;

import io.qwp.flink.table.QwpDynamicTableFactory;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a schema's expressions with Flink's planner, because a compiled plan can only hold
 * expressions that the planner has parsed. Flink gives a catalog no planner, so this class starts
 * one on first use. Thread-safe.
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
