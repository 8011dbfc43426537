package io.qwp.flink.table;

import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.table.sink.QwpTableSinkFactory;
import io.qwp.flink.table.source.QwpTableSourceFactory;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** Creates the source and the sink of a table with {@code 'connector' = 'qwp'}. */
@Internal
public final class QwpDynamicTableFactory
    implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  public static final String IDENTIFIER = "qwp";

  @Override
  public String factoryIdentifier() {
    return IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    Set<ConfigOption<?>> options = new HashSet<>(forwardOptions());
    options.add(QwpOptions.TABLE_NAME);
    options.add(QwpOptions.TIMESTAMP_COLUMN);
    options.addAll(QwpTableSinkFactory.options());
    options.addAll(QwpTableSourceFactory.options());
    return options;
  }

  /**
   * Returns the options that may differ from those in a compiled plan, such as the address and the
   * credentials.
   */
  @Override
  public Set<ConfigOption<?>> forwardOptions() {
    Set<ConfigOption<?>> options = new HashSet<>(QwpTableSinkFactory.forwardOptions());
    options.addAll(
        Set.of(QwpOptions.URL, QwpOptions.USERNAME, QwpOptions.PASSWORD, QwpOptions.TOKEN));
    return options;
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    try {
      Context tidy = tidy(context);
      return QwpTableSinkFactory.create(validated(tidy), tidy);
    } catch (RuntimeException e) {
      return new RefusedTable(context.getObjectIdentifier(), e);
    }
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    try {
      Context tidy = tidy(context);
      return QwpTableSourceFactory.create(validated(tidy), tidy);
    } catch (RuntimeException e) {
      return new RefusedTable(context.getObjectIdentifier(), e);
    }
  }

  /** Returns the definition of the QuestDB table that the sink would create. */
  public TableDefinition newTable(Context context) {
    Context tidy = tidy(context);
    return QwpTableSinkFactory.newTable(validated(tidy), tidy);
  }

  private Context tidy(Context context) {
    Map<String, String> typed =
        CatalogDefaults.resolve(
            HiddenSecrets.reveal(context.getCatalogTable().getOptions()),
            context.getEnrichmentOptions());
    TypedOptions.check(typed, optionalOptions());
    return new FactoryUtil.DefaultDynamicTableContext(
        context.getObjectIdentifier(),
        context.getCatalogTable().copy(TypedOptions.tidy(typed, optionalOptions())),
        TypedOptions.tidy(HiddenSecrets.reveal(context.getEnrichmentOptions()), optionalOptions()),
        context.getConfiguration(),
        context.getClassLoader(),
        context.isTemporary());
  }

  private FactoryUtil.TableFactoryHelper validated(Context context) {
    FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
    helper.validate();
    return helper;
  }
}
