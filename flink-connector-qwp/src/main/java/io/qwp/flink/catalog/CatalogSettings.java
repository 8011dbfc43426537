package io.qwp.flink.catalog;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.schema.internal.NameList;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.table.QwpDynamicTableFactory;
import io.qwp.flink.table.TypedOptions;
import io.qwp.flink.table.source.QwpSourceOptions;
import io.qwp.flink.table.source.QwpSourceOptions.ScanMode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.factories.FactoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * The validated options of a catalog.
 *
 * @param rowtime the name of the computed column that every table gets, if any
 * @param tableDefaults the default options of every table
 */
@Internal
public record CatalogSettings(
    QwpConfig config, @Nullable String rowtime, Map<String, String> tableDefaults) {

  /**
   * Returns the catalog's options. Every table option is among them as a default, except those that
   * name something in one particular table.
   */
  public static Set<ConfigOption<?>> optionalOptions() {
    Set<ConfigOption<?>> options = new HashSet<>(new QwpDynamicTableFactory().optionalOptions());
    options.removeAll(
        Set.of(
            QwpOptions.TABLE_NAME,
            QwpOptions.TIMESTAMP_COLUMN,
            QwpSourceOptions.QUERY,
            QwpSourceOptions.LOOKUP_AS_OF_COLUMN));
    options.addAll(
        Set.of(
            QwpCatalogOptions.DATABASE,
            QwpCatalogOptions.ROWTIME_COLUMN,
            FactoryUtil.SOURCE_IDLE_TIMEOUT));
    return options;
  }

  public static CatalogSettings parse(Map<String, String> typed) {
    TypedOptions.check(typed, optionalOptions());
    Configuration options = Configuration.fromMap(TypedOptions.tidy(typed, optionalOptions()));
    FactoryUtil.validateUnconsumedKeys(
        QwpDynamicTableFactory.IDENTIFIER,
        typed.keySet(),
        optionalOptions().stream().map(ConfigOption::key).collect(Collectors.toSet()));
    boolean continuous = options.get(QwpSourceOptions.MODE) == ScanMode.CONTINUOUS;
    Map<String, String> defaults = new HashMap<>(typed);
    defaults.remove(QwpCatalogOptions.DATABASE.key());
    defaults.remove(QwpCatalogOptions.ROWTIME_COLUMN.key());
    return new CatalogSettings(
        QwpOptions.connection(options),
        options
            .getOptional(QwpCatalogOptions.ROWTIME_COLUMN)
            .map(NameList::parseOne)
            .orElse(continuous ? "rowtime" : null),
        defaults);
  }

  /** Leaves out the table defaults, because they contain credentials. */
  @Override
  public String toString() {
    return config.toString();
  }
}
