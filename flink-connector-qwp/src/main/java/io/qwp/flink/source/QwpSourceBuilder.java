package io.qwp.flink.source;

import static org.apache.flink.util.Preconditions.checkNotNull;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.TailSettings.ChangelogMode;
import io.qwp.client.table.scan.TailSettings.LateRows;
import io.qwp.client.table.scan.internal.ReadRequest;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.schema.internal.NameList;
import io.qwp.flink.common.FlinkTypes;
import io.qwp.flink.source.mapper.BatchMapper;
import io.qwp.flink.source.mapper.ClassMapper;
import io.qwp.flink.source.mapper.RowDataMapper;
import io.qwp.flink.source.mapper.RowMapper;
import io.qwp.flink.source.split.ReadSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link QwpSource}. It needs either a table or a query. Building asks the server for the
 * columns, so a missing table or a wrong type is reported before the job starts.
 */
@PublicEvolving
public final class QwpSourceBuilder {
  private final Map<String, String> credentials = new HashMap<>();
  private @Nullable QwpConfig config;
  private @Nullable String table;
  private @Nullable String query;
  private @Nullable String timestampColumn;
  private List<String> columns = List.of();
  private List<String> filters = List.of();
  private @Nullable Instant start;
  private @Nullable Instant end;
  private int splits;
  private boolean continuous;
  private boolean parallelHistory;
  private boolean latest;
  private TailSettings tail = TailSettings.DEFAULT;
  private boolean watermarks;

  QwpSourceBuilder() {}

  /**
   * Sets the connect string, such as {@code ws::addr=localhost:9000;} or {@code
   * ws://localhost:9000}. The default is the environment variable {@code QDB_CLIENT_CONF}.
   */
  public QwpSourceBuilder setUrl(String url) {
    return setConfig(QwpConfig.parse(url));
  }

  /** Sets the connection from a parsed configuration, in place of {@link #setUrl}. */
  public QwpSourceBuilder setConfig(QwpConfig config) {
    this.config = checkNotNull(config);
    return this;
  }

  /** Sets the user for HTTP Basic authentication. */
  public QwpSourceBuilder setUsername(String username) {
    credentials.put(Keys.USERNAME.name(), username.strip());
    return this;
  }

  /**
   * Sets the password for HTTP Basic authentication. A literal password is serialized into the job
   * graph, so prefer a reference such as <code>${env:QWP_PASSWORD}</code>, which each process
   * resolves when it connects.
   */
  public QwpSourceBuilder setPassword(String password) {
    credentials.put(Keys.PASSWORD.name(), checkNotNull(password));
    return this;
  }

  /**
   * Sets a Bearer token, to use in place of a user and a password. It can be a reference, as in
   * {@link #setPassword}.
   */
  public QwpSourceBuilder setToken(String token) {
    credentials.put(Keys.TOKEN.name(), token.strip());
    return this;
  }

  /** Reads this table, view or materialized view. */
  public QwpSourceBuilder setTable(String table) {
    this.table = NameList.parseOne(table);
    return this;
  }

  /** Reads the result of a query in QuestDB's SQL, in place of a table. */
  public QwpSourceBuilder setQuery(String query) {
    this.query = checkNotNull(query);
    return this;
  }

  /**
   * Names the column by which the read is split and resumed. It is needed only where the table or
   * the query has no designated timestamp.
   */
  public QwpSourceBuilder setTimestampColumn(String column) {
    this.timestampColumn = NameList.parseOne(column);
    return this;
  }

  /** Reads only these columns, in this order. By default all are read. */
  public QwpSourceBuilder setColumns(String... columns) {
    this.columns = NameList.parseEach(columns);
    return this;
  }

  /**
   * Reads only the rows that meet a condition in QuestDB's SQL, such as {@code symbol = 'ETH-USD'}.
   * A second call replaces the first.
   */
  public QwpSourceBuilder setFilter(String condition) {
    this.filters = List.of(condition);
    return this;
  }

  /** Reads only the rows whose designated timestamp is at or after this time. */
  public QwpSourceBuilder setStart(Instant start) {
    this.start = checkNotNull(start);
    return this;
  }

  /** Reads only the rows whose designated timestamp is before this time. */
  public QwpSourceBuilder setEnd(Instant end) {
    this.end = checkNotNull(end);
    return this;
  }

  /**
   * Sets how many time ranges the read is cut into. By default this depends on the parallelism and
   * the number of rows.
   */
  public QwpSourceBuilder setSplits(int splits) {
    this.splits = splits;
    return this;
  }

  /**
   * Sets whether the source keeps following the table after it has read the stored rows. A
   * continuous source is unbounded.
   */
  public QwpSourceBuilder setContinuous(boolean continuous) {
    this.continuous = continuous;
    return this;
  }

  /**
   * Sets whether all subtasks share the stored rows of a continuous read, and become idle
   * afterwards. Leave it off if SQL windows consume the stream, because Flink does not flush the
   * local aggregates of an idle subtask.
   */
  public QwpSourceBuilder setParallelHistory(boolean parallel) {
    this.parallelHistory = parallel;
    return this;
  }

  /** Sets whether a continuous read skips the rows that are stored when it starts. */
  public QwpSourceBuilder setStartAtLatest(boolean latest) {
    this.latest = latest;
    return this;
  }

  /**
   * Sets how long the source watermark waits for rows that arrive out of order. The default is 0.
   */
  public QwpSourceBuilder setLateness(Duration lateness) {
    this.tail = tail.withLateness(lateness);
    return this;
  }

  /** Sets how often a continuous read checks the table for changes. The default is 250 ms. */
  public QwpSourceBuilder setPollInterval(Duration interval) {
    this.tail = tail.withPollInterval(interval);
    return this;
  }

  /**
   * Sets what a continuous read does with a change that it cannot deliver exactly. By default the
   * job fails.
   */
  public QwpSourceBuilder setLateRows(LateRows lateRows) {
    this.tail = tail.withLateRows(checkNotNull(lateRows));
    return this;
  }

  /**
   * Sets whether a continuous read emits a changed row as an update. The default is upsert for a
   * materialized view and insert-only for a table. The rows of an upsert read have the kind {@code
   * UPDATE_AFTER}.
   */
  public QwpSourceBuilder setChangelogMode(ChangelogMode mode) {
    this.tail = tail.withChangelogMode(checkNotNull(mode));
    return this;
  }

  /**
   * Sets the columns that identify a row in an upsert read. The default is the table's dedup keys,
   * or the grouping columns of a materialized view.
   */
  public QwpSourceBuilder setKey(String... columns) {
    this.tail = tail.withKey(NameList.parseEach(columns));
    return this;
  }

  /**
   * Sets how many of the newest rows a continuous read tracks individually. Any number of late rows
   * can be delivered among them. The default is one million, and each takes about 10 bytes of
   * state.
   */
  public QwpSourceBuilder setRecentRows(int rows) {
    this.tail = tail.withRecentRows(rows);
    return this;
  }

  /**
   * Sets how far ahead of the clock a row may be dated and still move the watermark. The default is
   * 0.
   */
  public QwpSourceBuilder setClockSkew(Duration skew) {
    this.tail = tail.withClockSkew(skew);
    return this;
  }

  /**
   * Emits the read position as the watermark, which also advances past rows that are filtered out.
   * Use it with {@code WatermarkStrategy.noWatermarks()}.
   */
  public QwpSourceBuilder setSourceWatermarks(boolean watermarks) {
    this.watermarks = watermarks;
    return this;
  }

  /**
   * Builds a source of Flink's internal rows, which is the fastest form. One RowData object is
   * reused, as in Flink SQL.
   */
  public QwpSource<RowData> buildRowData() {
    ReadSpec spec = spec();
    RowType type = (RowType) rowType(spec.scan()).getLogicalType();
    return new QwpSource<>(spec, new RowDataMapper(spec.scan(), type), InternalTypeInfo.of(type));
  }

  /** Builds a source of rows whose fields are named after the columns. */
  public QwpSource<Row> buildRows() {
    ReadSpec spec = spec();
    DataType type = rowType(spec.scan());
    return new QwpSource<>(spec, new RowMapper(spec.scan(), type), ExternalTypeInfo.of(type));
  }

  /**
   * Builds a source of records or POJOs. A field matches a column without regard to letter case and
   * underscores.
   */
  public <T> QwpSource<T> build(Class<T> type) {
    ReadSpec spec = spec();
    ClassMapper<T> mapper = new ClassMapper<>(spec.scan(), type);
    return new QwpSource<>(spec.withScan(mapper.scan()), mapper, TypeInformation.of(type));
  }

  /** Builds a source whose records the given mapper makes from column views. */
  public <T> QwpSource<T> build(BatchMapper<T> mapper, TypeInformation<T> type) {
    return new QwpSource<>(spec(), checkNotNull(mapper), checkNotNull(type));
  }

  /** Resolves the settings against the server. */
  ReadSpec spec() {
    ReadRequest request =
        new ReadRequest(
            table, query, timestampColumn, filters, start, end, continuous, latest, tail);
    QwpConfig connection = (config != null ? config : QwpConfig.fromEnv()).with(credentials);
    ReadSpec spec =
        ReadSpec.resolve(connection, request, columns, splits)
            .with(parallelHistory ? ReadSpec.OtherReaders.IDLE : ReadSpec.OtherReaders.UNUSED);
    return watermarks ? spec.withWatermarks() : spec;
  }

  private static DataType rowType(Scan scan) {
    return DataTypes.ROW(
        scan.columns().stream()
            .map(column -> DataTypes.FIELD(column.name(), FlinkTypes.toFlink(column.type())))
            .toList());
  }
}
