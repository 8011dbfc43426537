package io.qwp.flink.source;

import io.qwp.flink.catalog.CatalogSettings;
import io.qwp.flink.table.QwpDynamicTableFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CommonCatalogOptions;
import org.apache.flink.table.factories.CatalogFactory;

/** Creates a catalog with {@code 'type' = 'qwp'}. */
@Internal
public final class QwpCatalogFactory implements CatalogFactory {

  @Override
  public String factoryIdentifier() {
    return QwpDynamicTableFactory.IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return CatalogSettings.optionalOptions();
  }

  @Override
  public Catalog createCatalog(Context context) {
    // The catalog validates its options later, when it opens. After a failure here Flink would
    // print every option, including the password.
    Map<String, String> options = new HashMap<>(context.getOptions());
    options.remove(CommonCatalogOptions.CATALOG_TYPE.key());
    return new QwpCatalog(context.getName(), options, context.getConfiguration());
  }
}
