package io.qwp.flink.table.sink;

import io.qwp.client.table.schema.TableDefinition;
import io.qwp.client.table.write.TableSelector;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.sink.QwpSink;
import io.qwp.flink.sink.QwpSinkBuilder;
import io.qwp.flink.sink.internal.ChangeFilter;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** A {@link QwpSink} as the planner sees it. */
final class QwpDynamicTableSink implements DynamicTableSink, SupportsWritingMetadata {
  /** The metadata column that names each row's table. */
  private static final String TABLE_KEY = "table";

  /** Never changed, so copies share it. */
  private final Configuration options;

  private final ResolvedSchema schema;
  private final ZoneId sessionZone;
  private boolean routes;

  QwpDynamicTableSink(
      Configuration options, ResolvedSchema schema, ZoneId sessionZone, boolean routes) {
    this.sessionZone = sessionZone;
    this.options = options;
    this.schema = schema;
    this.routes = routes;
  }

  /** Refuses at planning all that can be refused without the server. */
  void validate() {
    build(List.of());
  }

  TableDefinition newTable() {
    return build(List.of()).newTable(options.get(QwpOptions.TABLE_NAME));
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    try {
      return ChangeFilter.changelogMode(options, schema.getPrimaryKey().isPresent(), requested);
    } catch (IllegalArgumentException e) {
      throw refusal(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  @SuppressWarnings("deprecation") // Flink 1.20 has no other way to learn the target columns.
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    List<String> omitted = context.getTargetColumns().map(this::omittedBy).orElse(List.of());
    return SinkV2Provider.of(
        build(omitted), options.getOptional(FactoryUtil.SINK_PARALLELISM).orElse(null));
  }

  @Override
  public Map<String, DataType> listWritableMetadata() {
    return Map.of(TABLE_KEY, DataTypes.STRING());
  }

  @Override
  public void applyWritableMetadata(List<String> keys, DataType consumed) {
    routes = keys.contains(TABLE_KEY);
  }

  @Override
  public DynamicTableSink copy() {
    return new QwpDynamicTableSink(options, schema, sessionZone, routes);
  }

  @Override
  public String asSummaryString() {
    return "QuestDB table " + options.get(QwpOptions.TABLE_NAME);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof QwpDynamicTableSink that
        && options.equals(that.options)
        && schema.equals(that.schema)
        && sessionZone.equals(that.sessionZone)
        && routes == that.routes;
  }

  @Override
  public int hashCode() {
    return Objects.hash(options, schema, sessionZone, routes);
  }

  private QwpSink<RowData> build(List<String> omitted) {
    try {
      QwpSinkBuilder<RowData> builder =
          QwpSink.<RowData>builder()
              .setOptions(options)
              .setSchema(schema)
              .setSessionZone(sessionZone)
              .setOmittedColumns(omitted);
      if (routes) {
        builder.setTableSelector(new MetadataSelector(rowType().getFieldCount()));
      }
      return builder.build();
    } catch (IllegalArgumentException e) {
      throw refusal(String.valueOf(e.getMessage()), e);
    }
  }

  private RowType rowType() {
    return (RowType) schema.toPhysicalRowDataType().getLogicalType();
  }

  /** The physical columns that an INSERT's column list leaves out. */
  private List<String> omittedBy(int[][] targets) {
    List<String> columns = schema.getColumnNames();
    Set<String> named =
        Arrays.stream(targets).map(path -> columns.get(path[0])).collect(Collectors.toSet());
    return named.isEmpty()
        ? List.of()
        : rowType().getFieldNames().stream().filter(name -> !named.contains(name)).toList();
  }

  private ValidationException refusal(String reason, @Nullable Throwable cause) {
    return new ValidationException("Cannot write to " + asSummaryString() + ": " + reason, cause);
  }

  /** Reads the table's name from the metadata field, which follows the physical ones. */
  private record MetadataSelector(int field) implements TableSelector<RowData> {
    @Override
    public @Nullable String tableOf(RowData row) {
      return row.isNullAt(field) ? null : row.getString(field).toString();
    }
  }
}
