package io.qwp.flink.table.source;

import static io.qwp.flink.table.source.QwpSourceOptions.LOOKUP_AS_OF_COLUMN;
import static io.qwp.flink.table.source.QwpSourceOptions.LOOKUP_AS_OF_MAX_WAIT;
import static io.qwp.flink.table.source.QwpSourceOptions.LOOKUP_AS_OF_TOLERANCE;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.NameList;
import io.qwp.client.table.value.internal.TimeParser;
import io.qwp.flink.sink.QwpSinkOptions;
import io.qwp.flink.source.lookup.AsOfLookup;
import io.qwp.flink.source.mapper.StoredForm;
import io.qwp.flink.source.split.ReadSpec;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.lookup.LookupOptions;
import org.apache.flink.table.connector.source.lookup.LookupOptions.LookupCacheType;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.RowType.RowField;

/**
 * The source of a table with {@code lookup.as-of-column}. It accepts no filters, because a key's
 * row must be chosen before it is filtered. It implements a scan only to explain why it cannot be
 * scanned.
 */
final class AsOfTableSource
    implements LookupTableSource, ScanTableSource, SupportsProjectionPushDown {
  private final ReadSpec spec;
  private final StoredForm form;
  private final ReadableConfig options;
  private final LookupJoins.Dimension dimension;
  private final String timeColumn;
  private RowType type;

  AsOfTableSource(
      ReadSpec spec,
      RowType type,
      StoredForm form,
      ReadableConfig options,
      LookupJoins.Dimension dimension) {
    this.form = form;
    this.spec = spec;
    this.type = type;
    this.options = options;
    this.dimension = dimension;
    this.timeColumn = NameList.parseOne(options.get(LOOKUP_AS_OF_COLUMN));
    if (Column.find(spec.scan().relation().columns(), timeColumn).isPresent()) {
      throw misnamed(timeColumn, "which " + spec.scan().relation() + " has");
    }
    if (options.get(LookupOptions.CACHE_TYPE) == LookupCacheType.FULL) {
      throw new ValidationException(
          "A full cache cannot answer point-in-time lookups. Set 'lookup.cache' = 'NONE'.");
    }
  }

  /**
   * Refuses a TIMESTAMP without a zone if nothing says which instant it stands for. Flink casts to
   * that type in the session's zone, while a TIMESTAMP that is read from QuestDB is in UTC.
   */
  AsOfTableSource checkZone(ZoneId sessionZone) {
    if (timeType().is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)
        && form.zone() == null
        && !TimeParser.isUtc(sessionZone)) {
      throw new ValidationException(
          ("Column '%s' gives the point in time to look up, which is an instant, but it is a"
                  + " TIMESTAMP without a zone and the session is in %s. Declare it as"
                  + " TIMESTAMP_LTZ, or name the zone of the times that you join it with in '%s',"
                  + " such as '%2$s' or 'UTC'.")
              .formatted(timeColumn, sessionZone, QwpSinkOptions.TIME_ZONE.key()));
    }
    return this;
  }

  /** Returns the declared fields without the {@code lookup.as-of-column}, if that option is set. */
  static RowType storedFields(RowType declared, ReadableConfig options) {
    Optional<String> name = options.getOptional(LOOKUP_AS_OF_COLUMN).map(NameList::parseOne);
    if (name.isEmpty()) {
      return declared;
    }
    int field = indexOf(declared, name.get());
    if (field < 0 || !declared.getTypeAt(field).is(LogicalTypeFamily.TIMESTAMP)) {
      throw misnamed(name.get(), "which is not declared as a timestamp");
    }
    List<RowField> fields = declared.getFields();
    return new RowType(
        declared.isNullable(),
        fields.stream().filter(other -> !other.equals(fields.get(field))).toList());
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    List<Integer> keys = dimension.keysOf(context, type);
    int timeField = indexOf(type, timeColumn);
    if (!keys.contains(timeField)) {
      throw new ValidationException(
          ("A lookup join on this table needs an equality with '%s', its '%s', such as ON q.sym ="
                  + " t.sym AND q.%1$s = t.ts. The other side must have that column's type%s, or"
                  + " Flink does not use it as a key. Cast a time of another type, including a"
                  + " constant. To shift a time, use TIMESTAMPADD(MINUTE, -5, t.ts), because"
                  + " Flink's planner fails on a join key with + or - INTERVAL.")
              .formatted(
                  timeColumn,
                  LOOKUP_AS_OF_COLUMN.key(),
                  timeField < 0 ? "" : ", " + timeType().copy(true).asSummaryString()));
    }
    form.checkKeys(type, keys.stream().filter(key -> key != timeField).toList());
    RowType stored = storedFields(type, options);
    return LookupProviders.create(
        new AsOfLookup(
            spec.withScan(form.select(spec.scan(), stored)),
            stored,
            form,
            type,
            keys,
            timeField,
            options.getOptional(LOOKUP_AS_OF_TOLERANCE).orElse(null),
            options.get(LOOKUP_AS_OF_MAX_WAIT)),
        options);
  }

  @Override
  public boolean supportsNestedProjection() {
    return false;
  }

  @Override
  public void applyProjection(int[][] fields, DataType produced) {
    type = (RowType) produced.getLogicalType();
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  /**
   * Returns a provider that fails when it is used. The planner asks for one even for a lookup join,
   * but uses it only for a scan.
   */
  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext provider, StreamExecutionEnvironment env) {
        throw new ValidationException(
            "A table with '%s' can only be joined FOR SYSTEM_TIME AS OF a processing time. To read its rows, declare it again without that option."
                .formatted(LOOKUP_AS_OF_COLUMN.key()));
      }

      @Override
      public boolean isBounded() {
        return true;
      }
    };
  }

  @Override
  public DynamicTableSource copy() {
    return new AsOfTableSource(spec, type, form, options, dimension);
  }

  @Override
  public String asSummaryString() {
    return "QuestDB " + spec.scan().relation() + " at a point in time";
  }

  private LogicalType timeType() {
    return type.getTypeAt(indexOf(type, timeColumn));
  }

  private static int indexOf(RowType type, String name) {
    List<String> names = type.getFieldNames();
    return names.stream()
        .filter(field -> Sql.sameName(field, name))
        .findFirst()
        .map(names::indexOf)
        .orElse(-1);
  }

  private static ValidationException misnamed(String name, String fault) {
    return new ValidationException(
        "Option '%s' names '%s', %s. Declare a column that the table lacks, such as as_of TIMESTAMP_LTZ(6), and name that."
            .formatted(LOOKUP_AS_OF_COLUMN.key(), name, fault));
  }
}
