package io.qwp.flink.table.sink;

import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.sink.QwpSinkOptions;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** Creates the table sink from a table's options. */
@Internal
public final class QwpTableSinkFactory {
  private QwpTableSinkFactory() {}

  public static Set<ConfigOption<?>> options() {
    Set<ConfigOption<?>> options = new HashSet<>(QwpSinkOptions.ALL);
    options.add(FactoryUtil.SINK_PARALLELISM);
    return options;
  }

  /** The options that can change without changing a compiled plan's topology or state. */
  public static Set<ConfigOption<?>> forwardOptions() {
    return Set.of(
        QwpSinkOptions.BAD_ROWS,
        QwpSinkOptions.DEAD_LETTER_TABLE,
        QwpSinkOptions.LOSSY_VALUES,
        QwpSinkOptions.MAX_COLUMNS,
        QwpSinkOptions.COMMIT_TIMEOUT,
        QwpSinkOptions.MAX_OPEN_TRANSACTIONS,
        QwpSinkOptions.LOG_DIRECTORY,
        QwpSinkOptions.LOG_MAX_INLINE_SIZE,
        QwpSinkOptions.LOG_IGNORE_MISSING,
        QwpSinkOptions.LOG_ORPHAN_AGE,
        QwpSinkOptions.FLUSH_MAX_ROWS,
        QwpSinkOptions.FLUSH_MAX_BYTES,
        QwpSinkOptions.FLUSH_INTERVAL);
  }

  public static DynamicTableSink create(
      FactoryUtil.TableFactoryHelper helper, DynamicTableFactory.Context context) {
    QwpDynamicTableSink sink = sink(helper, context);
    sink.validate();
    return sink;
  }

  /** Returns the definition of the QuestDB table that the sink creates if it is missing. */
  public static TableDefinition newTable(
      FactoryUtil.TableFactoryHelper helper, DynamicTableFactory.Context context) {
    return sink(helper, context).newTable();
  }

  private static QwpDynamicTableSink sink(
      FactoryUtil.TableFactoryHelper helper, DynamicTableFactory.Context context) {
    Configuration options = Configuration.fromMap(helper.getOptions().toMap());
    options.set(QwpOptions.TABLE_NAME, QwpOptions.tableName(options, context));
    return new QwpDynamicTableSink(
        options,
        context.getCatalogTable().getResolvedSchema(),
        QwpOptions.sessionZone(context),
        false);
  }
}
