package io.qwp.flink.source.catalog;

import io.qwp.flink.table.QwpDynamicTableFactory;
import org.apache.flink.annotation.Internal;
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
@Internal
public final class SchemaResolver {
  private @Nullable TableEnvironment planner;

  /** Lets go of the planner, which holds its first caller's class loader. */
  public synchronized void release() {
    planner = null;
  }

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
