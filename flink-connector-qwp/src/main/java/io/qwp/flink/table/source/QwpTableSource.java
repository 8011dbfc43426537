package io.qwp.flink.table.source;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.internal.query.Aggregate;
import io.qwp.client.table.scan.internal.query.Filter;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.RowCounter;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.flink.common.FlinkCaller;
import io.qwp.flink.source.internal.SplitSource;
import io.qwp.flink.source.mapper.RowDataMapper;
import io.qwp.flink.source.mapper.StoredForm;
import io.qwp.flink.source.split.ReadSpec;
import io.qwp.flink.table.source.QwpSourceOptions.FilterPolicy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.LookupTableSource.LookupContext;
import org.apache.flink.table.connector.source.LookupTableSource.LookupRuntimeProvider;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.connector.source.abilities.SupportsStatisticReport;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.AggregateExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.plan.stats.TableStats;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The table source of Flink SQL, for scans and lookup joins.
 *
 * <p>Each pushdown replaces immutable values, so copies share no mutable state. The scan's first
 * columns are always those of the fields of {@link #type}, in order.
 */
class QwpTableSource
    implements ScanTableSource,
        LookupTableSource,
        SupportsProjectionPushDown,
        SupportsFilterPushDown,
        SupportsLimitPushDown,
        SupportsWatermarkPushDown,
        SupportsSourceWatermark,
        SupportsStatisticReport {
  private final ReadableConfig options;
  private final boolean rowsAreCopied;
  private final Conditions conditions;
  private final LookupJoins.Dimension dimension;
  private final StoredForm form;
  private ReadSpec spec;
  private RowType type;
  private Set<Integer> sums = Set.of();
  private @Nullable WatermarkStrategy<RowData> watermarks;
  private boolean hidesFilters;

  QwpTableSource(
      ReadSpec spec,
      RowType type,
      StoredForm form,
      ReadableConfig options,
      Conditions conditions,
      LookupJoins.Dimension dimension,
      boolean rowsAreCopied) {
    this.rowsAreCopied = rowsAreCopied;
    this.form = form;
    this.conditions = conditions;
    this.dimension = dimension;
    this.spec = spec;
    this.type = type;
    this.options = options;
  }

  QwpTableSource(QwpTableSource other) {
    this(
        other.spec,
        other.type,
        other.form,
        other.options,
        other.conditions,
        other.dimension,
        other.rowsAreCopied);
    hidesFilters = other.hidesFilters;
    sums = other.sums;
    watermarks = other.watermarks;
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return spec.isUpsert() ? ChangelogMode.upsert() : ChangelogMode.insertOnly();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    RowDataMapper rows = new RowDataMapper(spec.scan(), type, sums, form);
    SplitSource<RowData> source =
        new SplitSource<>(
            spec, rowsAreCopied ? rows.forCopying() : rows, InternalTypeInfo.of(type));
    Integer parallelism = options.getOptional(FactoryUtil.SOURCE_PARALLELISM).orElse(null);
    return watermarks == null
        ? SourceProvider.of(source, parallelism)
        : new WatermarkedProvider(source, watermarks, asSummaryString(), parallelism);
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    if (hidesFilters) {
      throw new ValidationException(
          "Flink planned a lookup join on %s as a scan at first, and could now confuse it with another. Set '%s' = 'never'."
              .formatted(spec.scan().relation(), QwpSourceOptions.FILTER_POLICY.key()));
    }
    List<Integer> keys = dimension.keysOf(context, type);
    // A lookup leaves tombstones out, even where a scan of the same table would emit them.
    StoredForm current = form.emittingDeletes(false);
    Scan scan = form.emitsDeletes() ? current.hideDeleted(spec.scan()) : spec.scan();
    return LookupProviders.create(spec.asBounded().withScan(scan), type, current, keys, options);
  }

  @Override
  public boolean supportsNestedProjection() {
    return false;
  }

  @Override
  public void applyProjection(int[][] fields, DataType produced) {
    type = (RowType) produced.getLogicalType();
    spec = spec.withScan(form.select(spec.scan(), type));
  }

  @Override
  public Result applyFilters(List<ResolvedExpression> offered) {
    List<ResolvedExpression> expressions = offered.stream().map(Conditions::flatten).toList();
    // The newest row of a key must be chosen before it is filtered.
    if (options.get(QwpSourceOptions.FILTER_POLICY) == FilterPolicy.NEVER
        || options.get(QwpSourceOptions.LOOKUP_NEWEST)) {
      return Result.of(List.of(), expressions);
    }
    // The planner does not see which filters a lookup source has accepted. It would merge
    // joins that differ only in those (FLINK-36808), and would miss keys that are constants.
    // So only a plain scan may remove a filter from the plan.
    boolean scan = FlinkCaller.isFilteringAScan();
    List<Filter> filters = new ArrayList<>();
    List<ResolvedExpression> accepted = new ArrayList<>();
    List<ResolvedExpression> remaining = new ArrayList<>();
    for (ResolvedExpression expression : expressions) {
      if (!form.isPlain(expression) || !Upserts.mayPush(spec, expression)) {
        remaining.add(expression);
        continue;
      }
      Filter filter = Filter.of(conditions.of(expression), spec.scan().relation());
      filters.add(filter);
      if (filter.exact() || !filter.passesAll()) {
        accepted.add(expression);
      }
      if (scan && filter.exact()) {
        hidesFilters = true;
      } else {
        remaining.add(expression);
      }
    }
    spec = spec.withScan(spec.scan().where(Filter.allOf(filters)));
    return Result.of(accepted, remaining);
  }

  @Override
  public void applyLimit(long limit) {
    // Flink applies the limit as well. A continuous read ignores it, because it must read
    // whole time ranges to keep its position.
    if (spec.isBounded()) {
      spec = spec.withScan(spec.scan().limit(limit));
    }
  }

  /** Replaces the scan by a grouped one, or returns false if QuestDB could answer differently. */
  final boolean aggregate(
      List<int[]> groupingSets, List<AggregateExpression> calls, DataType produced) {
    List<Aggregate> aggregates =
        calls.stream().map(Aggregates::of).flatMap(Optional::stream).toList();
    if (!spec.isBounded()
        || groupingSets.size() != 1
        || aggregates.size() < calls.size()
        || !type.getFields().stream().allMatch(form::isPlain)) {
      return false;
    }
    // For a COUNT, the planner skips the Calc between the aggregate and the scan, and would
    // ask for GROUP BY n in place of n / 10. Only a count of all rows is safe then.
    boolean countsAllRows =
        groupingSets.get(0).length == 0
            && calls.stream().allMatch(call -> call.getArgs().isEmpty());
    if (!countsAllRows && FlinkCaller.isAggregatingAcrossACalc()) {
      return false;
    }
    List<String> keys = names(Arrays.stream(groupingSets.get(0)));
    Optional<Scan> aggregated = spec.scan().aggregate(keys, aggregates);
    if (aggregated.isEmpty()) {
      return false;
    }
    spec = spec.withScan(aggregated.get());
    type = (RowType) produced.getLogicalType();
    sums =
        IntStream.range(0, aggregates.size())
            .filter(i -> aggregates.get(i).function() == Aggregate.Function.SUM)
            .mapToObj(i -> keys.size() + i)
            .collect(Collectors.toUnmodifiableSet());
    return true;
  }

  @Override
  public void applyWatermark(WatermarkStrategy<RowData> strategy) {
    watermarks = strategy;
  }

  @Override
  public void applySourceWatermark() {
    spec = spec.withWatermarks();
    watermarks = SourceWatermarks.strategy(options);
  }

  /**
   * Counts the rows in the scan's time range. Other filters are ignored, because counting with them
   * would scan the table.
   */
  @Override
  public TableStats reportStatistics() {
    Scan scan = spec.scan();
    if (!spec.isBounded() || scan.relation().kind() != Relation.Kind.STORED) {
      return TableStats.UNKNOWN;
    }
    try (QwpQueryClient client = spec.newClient()) {
      return new TableStats(new RowCounter(client, scan.relation()).count(scan.range()));
    }
  }

  @Override
  public DynamicTableSource copy() {
    return new QwpTableSource(this);
  }

  @Override
  public String asSummaryString() {
    return "QuestDB " + spec.scan().relation();
  }

  private List<String> names(IntStream fields) {
    return fields.mapToObj(type.getFieldNames()::get).toList();
  }
}
