package io.qwp.flink.source.catalog;

import io.qwp.client.table.schema.TableDefinition;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.table.QwpDynamicTableFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * The connector's factory, with the catalog's options beneath each table's own. They are added this
 * late so that SHOW CREATE TABLE and Flink's errors, which print a table's options, show no secret.
 */
@Internal
public final class CatalogTableFactory
    implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  private final QwpDynamicTableFactory connector = new QwpDynamicTableFactory();
  private final Map<String, String> defaults;

  public CatalogTableFactory(Map<String, String> defaults) {
    this.defaults = Map.copyOf(defaults);
  }

  /** The table that the sink would create for this definition. */
  public TableDefinition newTable(ObjectIdentifier name, ResolvedCatalogTable table) {
    return connector.newTable(
        withDefaults(
            new FactoryUtil.DefaultDynamicTableContext(
                name, table, Map.of(), new Configuration(), getClass().getClassLoader(), false)));
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    return connector.createDynamicTableSource(withDefaults(context));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    return connector.createDynamicTableSink(withDefaults(context));
  }

  @Override
  public String factoryIdentifier() {
    return connector.factoryIdentifier();
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return connector.optionalOptions();
  }

  private Context withDefaults(Context context) {
    Map<String, String> options = new HashMap<>(defaults);
    if (context.getCatalogTable().getOptions().containsKey(QwpOptions.URL.key())) {
      // A hint must not send the catalog's login to another server.
      Stream.of(QwpOptions.USERNAME, QwpOptions.PASSWORD, QwpOptions.TOKEN)
          .forEach(option -> options.remove(option.key()));
    }
    options.putAll(context.getCatalogTable().getOptions());
    return new FactoryUtil.DefaultDynamicTableContext(
        context.getObjectIdentifier(),
        context.getCatalogTable().copy(options),
        context.getEnrichmentOptions(),
        context.getConfiguration(),
        context.getClassLoader(),
        context.isTemporary());
  }
}
