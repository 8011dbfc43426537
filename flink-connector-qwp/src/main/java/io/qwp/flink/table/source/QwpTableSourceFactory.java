package io.qwp.flink.table.source;

import static io.qwp.flink.table.source.QwpSourceOptions.CHANGELOG_MODE;
import static io.qwp.flink.table.source.QwpSourceOptions.CLOCK_SKEW;
import static io.qwp.flink.table.source.QwpSourceOptions.FILTER_POLICY;
import static io.qwp.flink.table.source.QwpSourceOptions.LATENESS;
import static io.qwp.flink.table.source.QwpSourceOptions.LATE_ROWS;
import static io.qwp.flink.table.source.QwpSourceOptions.MODE;
import static io.qwp.flink.table.source.QwpSourceOptions.POLL_INTERVAL;
import static io.qwp.flink.table.source.QwpSourceOptions.QUERY;
import static io.qwp.flink.table.source.QwpSourceOptions.RECENT_ROWS;
import static io.qwp.flink.table.source.QwpSourceOptions.SPLITS;
import static io.qwp.flink.table.source.QwpSourceOptions.STARTUP_MILLIS;
import static io.qwp.flink.table.source.QwpSourceOptions.STARTUP_MODE;
import static io.qwp.flink.table.source.QwpSourceOptions.STARTUP_TIME;

import io.qwp.client.error.QwpException;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.TailSettings.ChangelogMode;
import io.qwp.client.table.scan.internal.ReadRequest;
import io.qwp.client.table.scan.internal.SplitPlanner;
import io.qwp.flink.common.OptionRanges;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.source.mapper.StoredForm;
import io.qwp.flink.source.split.ReadSpec;
import io.qwp.flink.source.split.ReadSpec.OtherReaders;
import io.qwp.flink.table.source.QwpSourceOptions.ScanMode;
import io.qwp.flink.table.source.QwpSourceOptions.StartupMode;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;

/** Creates the table source from a table's options and the server's description of its columns. */
@Internal
public final class QwpTableSourceFactory {
  private QwpTableSourceFactory() {}

  public static Set<ConfigOption<?>> options() {
    Set<ConfigOption<?>> options = new HashSet<>(LookupProviders.OPTIONS);
    options.addAll(
        Set.of(
            QUERY,
            SPLITS,
            MODE,
            STARTUP_MODE,
            STARTUP_TIME,
            STARTUP_MILLIS,
            LATENESS,
            LATE_ROWS,
            CHANGELOG_MODE,
            RECENT_ROWS,
            CLOCK_SKEW,
            POLL_INTERVAL,
            FILTER_POLICY,
            FactoryUtil.SOURCE_PARALLELISM));
    return options;
  }

  public static DynamicTableSource create(
      FactoryUtil.TableFactoryHelper helper, DynamicTableFactory.Context context) {
    ReadableConfig options = helper.getOptions();
    validate(options);
    RowType declared = (RowType) context.getPhysicalRowDataType().getLogicalType();
    RowType type = AsOfTableSource.storedFields(declared, options);
    StoredForm stored = StoredForms.of(options, context.getCatalogTable().getResolvedSchema());
    Duration idleTimeout =
        options
            .getOptional(FactoryUtil.SOURCE_IDLE_TIMEOUT)
            .orElse(
                context
                    .getConfiguration()
                    .get(ExecutionConfigOptions.TABLE_EXEC_SOURCE_IDLE_TIMEOUT));
    OtherReaders others = idleTimeout.isZero() ? OtherReaders.FINISH : OtherReaders.UNUSED;
    ReadSpec table =
        validated(
                () ->
                    ReadSpec.resolve(
                        QwpOptions.connection(options),
                        request(options, stored, context),
                        stored.columnNames(type),
                        options.getOptional(SPLITS).orElse(0)))
            .with(others);
    StoredForm form =
        stored
            .withTombstonesOf(table.scan().relation())
            .emittingDeletes(table.isUpsert() && type.equals(declared));
    ReadSpec spec =
        table.withScan(validated(() -> form.hideDeleted(form.select(table.scan(), type))));
    Upserts.checkKeyIsDeclared(spec, context);
    LookupJoins.Dimension dimension = LookupJoins.dimension(context, spec, form, options);
    ZoneId sessionZone = QwpOptions.sessionZone(context);
    if (!type.equals(declared)) {
      return new AsOfTableSource(spec.asBounded(), declared, form, options, dimension)
          .checkZone(sessionZone);
    }
    ReadableConfig session = context.getConfiguration();
    QwpTableSource source =
        new QwpTableSource(
            spec, type, form, options, new Conditions(sessionZone), dimension, copiesRows(session));
    return session.get(AggregatingTableSource.ENABLED)
        ? new AggregatingTableSource(source)
        : source;
  }

  private static ReadRequest request(
      ReadableConfig options, StoredForm stored, DynamicTableFactory.Context context) {
    TailSettings tail =
        TailSettings.DEFAULT
            .withLateness(options.get(LATENESS))
            .withLateRows(options.get(LATE_ROWS))
            .withKey(Upserts.primaryKey(context))
            .withRecentRows(options.get(RECENT_ROWS))
            .withClockSkew(options.get(CLOCK_SKEW))
            .withPollInterval(options.get(POLL_INTERVAL));
    String query = options.getOptional(QUERY).orElse(null);
    return new ReadRequest(
        query == null ? QwpOptions.tableName(options, context) : null,
        query,
        stored.timeColumn(),
        List.of(),
        StartTime.of(options).orElse(null),
        null,
        options.get(MODE) == ScanMode.CONTINUOUS,
        options.get(STARTUP_MODE) == StartupMode.LATEST,
        options
            .getOptional(CHANGELOG_MODE)
            .map(ChangelogMode::parse)
            .map(tail::withChangelogMode)
            .orElse(tail));
  }

  /** Whether Flink copies rows between chained operators. Its batch planner turns that off. */
  private static boolean copiesRows(ReadableConfig job) {
    return !job.get(PipelineOptions.OBJECT_REUSE)
        && job.get(ExecutionOptions.RUNTIME_MODE) != RuntimeExecutionMode.BATCH;
  }

  private static <T> T validated(Supplier<T> step) {
    try {
      return step.get();
    } catch (QwpException | IllegalArgumentException e) {
      throw new ValidationException(e.getMessage(), e);
    }
  }

  private static void validate(ReadableConfig options) {
    if (options.get(STARTUP_MODE) == StartupMode.LATEST
        && options.get(MODE) != ScanMode.CONTINUOUS) {
      throw new ValidationException(
          "Option '%s' = 'latest' needs '%s' = 'continuous'."
              .formatted(STARTUP_MODE.key(), MODE.key()));
    }
    OptionRanges.checkBetween(options, SPLITS, 1, SplitPlanner.MAX_SPLITS);
    OptionRanges.checkBetween(options, RECENT_ROWS, 1, TailSettings.MAX_RECENT_ROWS);
    LookupProviders.validate(options);
  }
}
