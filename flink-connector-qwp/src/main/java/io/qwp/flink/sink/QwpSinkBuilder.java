package io.qwp.flink.sink;

import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.NameList;
import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.schema.Sql;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.write.BadRowHandler;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.TableSelector;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.sink.internal.EventTime;
import io.qwp.flink.sink.internal.ObjectSerializers;
import io.qwp.flink.sink.internal.RowDataSerializer;
import io.qwp.flink.sink.internal.SinkInput;
import io.qwp.flink.sink.internal.SinkSettings;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Preconditions;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link QwpSink}. It needs a table or a table selector, and the type of the elements or a
 * serializer for them. The other setters stand for the {@link QwpSinkOptions}.
 */
@PublicEvolving
public final class QwpSinkBuilder<T> {
  private final Configuration options = new Configuration();
  private @Nullable RowSerializer<T> serializer;
  private @Nullable TableSelector<T> selector;
  private @Nullable BadRowHandler badRowHandler;
  private @Nullable String eventTimeColumn;
  private ZoneId sessionZone = ZoneOffset.UTC;
  private List<String> primaryKey = List.of();
  private List<String> omittedColumns = List.of();

  QwpSinkBuilder() {}

  /** A connect string such as {@code ws::addr=localhost:9000;}, or {@code ws://localhost:9000}. */
  public QwpSinkBuilder<T> setUrl(String url) {
    return set(QwpOptions.URL, url);
  }

  public QwpSinkBuilder<T> setUsername(String username) {
    return set(QwpOptions.USERNAME, username);
  }

  public QwpSinkBuilder<T> setPassword(String password) {
    return set(QwpOptions.PASSWORD, password);
  }

  public QwpSinkBuilder<T> setToken(String token) {
    return set(QwpOptions.TOKEN, token);
  }

  /** The table for all elements, or for those to which the selector gives none. */
  public QwpSinkBuilder<T> setTable(String table) {
    return set(QwpOptions.TABLE_NAME, table);
  }

  public QwpSinkBuilder<T> setTableSelector(TableSelector<T> selector) {
    this.selector = selector;
    return this;
  }

  /** Writes a POJO or a record, with a column for each field and for those of nested ones. */
  public QwpSinkBuilder<T> setType(Class<T> type) {
    return setSerializer(ObjectSerializers.ofClass(type));
  }

  /** Writes the elements of {@code stream.getType()}: Row, RowData, POJOs or records. */
  public QwpSinkBuilder<T> setType(TypeInformation<T> type) {
    return setSerializer(ObjectSerializers.ofType(type));
  }

  /** Writes RowData, which must be the type of the elements. */
  @SuppressWarnings("unchecked")
  public QwpSinkBuilder<T> setRowType(RowType rowType) {
    return setSerializer((RowSerializer<T>) new RowDataSerializer(rowType));
  }

  /** Writes elements of any type. */
  public QwpSinkBuilder<T> setSerializer(RowSerializer<T> serializer) {
    this.serializer = serializer;
    return this;
  }

  /**
   * The column that gives the designated timestamp: a time, ISO 8601 text, or a number with {@link
   * #setTimestampUnit}. {@code now()} asks for the writer's clock.
   */
  public QwpSinkBuilder<T> setTimestampColumn(String column) {
    return set(QwpOptions.TIMESTAMP_COLUMN, column);
  }

  /** What a number in the timestamp column counts. */
  public QwpSinkBuilder<T> setTimestampUnit(EpochUnit unit) {
    return set(QwpSinkOptions.TIMESTAMP_UNIT, unit.toString());
  }

  /** The zone of the timestamps that have none, such as a LocalDateTime. By default, UTC. */
  public QwpSinkBuilder<T> setTimeZone(ZoneId zone) {
    return set(QwpSinkOptions.TIME_ZONE, zone.getId());
  }

  /** Gives each key of these maps, variants or JSON strings a column, which is added as needed. */
  public QwpSinkBuilder<T> setExpandColumns(String... columns) {
    return set(QwpSinkOptions.EXPAND_COLUMNS, Sql.identifiers(NameList.parseEach(columns)));
  }

  /** A row whose new keys would give its table more columns than this is a bad row. */
  public QwpSinkBuilder<T> setMaxColumns(int columns) {
    return set(QwpSinkOptions.MAX_COLUMNS, columns);
  }

  public QwpSinkBuilder<T> setChangelogMode(Changelog mode) {
    return set(QwpSinkOptions.CHANGELOG_MODE, mode);
  }

  /**
   * Makes the write an upsert on these columns. If none of them is a time, the table has one row
   * for each key.
   */
  public QwpSinkBuilder<T> setPrimaryKey(String... columns) {
    primaryKey = NameList.parseEach(columns);
    return this;
  }

  public QwpSinkBuilder<T> setDeliveryGuarantee(DeliveryGuarantee guarantee) {
    return set(QwpSinkOptions.DELIVERY_GUARANTEE, guarantee);
  }

  public QwpSinkBuilder<T> setSymbolColumns(String... columns) {
    return set(QwpSinkOptions.SYMBOL_COLUMNS, Sql.identifiers(NameList.parseEach(columns)));
  }

  public QwpSinkBuilder<T> setIndexedColumns(String... columns) {
    return set(QwpSinkOptions.INDEXED_COLUMNS, Sql.identifiers(NameList.parseEach(columns)));
  }

  /** The type with which one column is created. Call it once for each such column. */
  public QwpSinkBuilder<T> setColumnType(String column, ColumnType type) {
    String earlier = options.getOptional(QwpSinkOptions.COLUMN_TYPES).orElse("");
    return set(
        QwpSinkOptions.COLUMN_TYPES,
        earlier + "," + Sql.identifier(NameList.parseOne(column)) + " " + type);
  }

  public QwpSinkBuilder<T> setPartitionBy(PartitionBy partitionBy) {
    return set(QwpSinkOptions.PARTITION_BY, partitionBy);
  }

  /** In QuestDB's calendar units, such as {@code 30 days} or {@code 3 months}. */
  public QwpSinkBuilder<T> setTtl(String ttl) {
    return set(QwpSinkOptions.TTL, ttl);
  }

  public QwpSinkBuilder<T> setSymbolCapacity(int capacity) {
    return set(QwpSinkOptions.SYMBOL_CAPACITY, capacity);
  }

  public QwpSinkBuilder<T> setLossyValues(LossyValues lossyValues) {
    return set(QwpSinkOptions.LOSSY_VALUES, lossyValues.name());
  }

  /** Allows only these changes to values. Any other makes a bad row. */
  public QwpSinkBuilder<T> setLossyValues(LossyKind... allowed) {
    return set(
        QwpSinkOptions.LOSSY_VALUES,
        Arrays.stream(allowed).map(LossyKind::toString).collect(Collectors.joining(",")));
  }

  public QwpSinkBuilder<T> setBadRows(BadRowPolicy policy) {
    return set(QwpSinkOptions.BAD_ROWS, policy);
  }

  /** Takes each bad row, which then fails the job only if the handler throws. */
  public QwpSinkBuilder<T> setBadRowHandler(BadRowHandler handler) {
    this.badRowHandler = handler;
    return this;
  }

  public QwpSinkBuilder<T> setDeadLetterTable(String table) {
    return set(QwpSinkOptions.DEAD_LETTER_TABLE, table);
  }

  public QwpSinkBuilder<T> setDeletes(Deletes deletes) {
    return set(QwpSinkOptions.DELETES, deletes);
  }

  public QwpSinkBuilder<T> setTombstoneColumn(String column) {
    return set(QwpSinkOptions.TOMBSTONE_COLUMN, column);
  }

  public QwpSinkBuilder<T> setCommitTimeout(Duration timeout) {
    return set(QwpSinkOptions.COMMIT_TIMEOUT, timeout);
  }

  public QwpSinkBuilder<T> setMaxOpenTransactions(int perSubtask) {
    return set(QwpSinkOptions.MAX_OPEN_TRANSACTIONS, perSubtask);
  }

  public QwpSinkBuilder<T> setTransactionLogDirectory(String directory) {
    return set(QwpSinkOptions.LOG_DIRECTORY, directory);
  }

  public QwpSinkBuilder<T> setTransactionLogMaxInlineSize(MemorySize size) {
    return set(QwpSinkOptions.LOG_MAX_INLINE_SIZE, size);
  }

  /** How long a committed log is kept, to be sent again if the server loses its rows. */
  public QwpSinkBuilder<T> setTransactionLogRetention(Duration retention) {
    return set(QwpSinkOptions.LOG_RETENTION, retention);
  }

  public QwpSinkBuilder<T> setTransactionLogIgnoreMissing(boolean ignoreMissing) {
    return set(QwpSinkOptions.LOG_IGNORE_MISSING, ignoreMissing);
  }

  public QwpSinkBuilder<T> setTransactionLogOrphanAge(Duration age) {
    return set(QwpSinkOptions.LOG_ORPHAN_AGE, age);
  }

  public QwpSinkBuilder<T> setBufferFlushMaxRows(int rows) {
    return set(QwpSinkOptions.FLUSH_MAX_ROWS, rows);
  }

  public QwpSinkBuilder<T> setBufferFlushMaxBytes(MemorySize size) {
    return set(QwpSinkOptions.FLUSH_MAX_BYTES, size);
  }

  public QwpSinkBuilder<T> setBufferFlushInterval(Duration interval) {
    return set(QwpSinkOptions.FLUSH_INTERVAL, interval);
  }

  /** Sets any of the {@link QwpOptions} and {@link QwpSinkOptions} at once. */
  public QwpSinkBuilder<T> setOptions(Configuration more) {
    options.addAll(more);
    return this;
  }

  /** Writes the RowData of a table, with its primary key and its event time. */
  @Internal
  public QwpSinkBuilder<T> setSchema(ResolvedSchema schema) {
    schema.getPrimaryKey().ifPresent(key -> primaryKey = List.copyOf(key.getColumns()));
    eventTimeColumn = EventTime.columnOf(schema).orElse(null);
    return setRowType((RowType) schema.toPhysicalRowDataType().getLogicalType());
  }

  /** The zone in which the query computes timestamps that have none. */
  @Internal
  public QwpSinkBuilder<T> setSessionZone(ZoneId zone) {
    sessionZone = zone;
    return this;
  }

  /** The columns that a partial INSERT leaves out. */
  @Internal
  public QwpSinkBuilder<T> setOmittedColumns(List<String> columns) {
    omittedColumns = List.copyOf(columns);
    return this;
  }

  /**
   * Checks all that can be checked without the server.
   *
   * @throws IllegalArgumentException naming the option or the column that is wrong
   */
  public QwpSink<T> build() {
    if (serializer == null) {
      throw new IllegalArgumentException(
          "Say what the elements are, with setType, setRowType or setSerializer.");
    }

    SinkInput<T> input =
        new SinkInput<>(
            serializer,
            selector,
            badRowHandler,
            eventTimeColumn,
            sessionZone,
            primaryKey,
            omittedColumns);
    return new QwpSink<>(SinkOptionParser.settings(options, input));
  }

  private <V> QwpSinkBuilder<T> set(ConfigOption<V> option, V value) {
    options.set(option, Preconditions.checkNotNull(value, "'%s' cannot be null.", option.key()));
    return this;
  }
}
