package io.qwp.flink.sink;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.schema.internal.NameList;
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

  /**
   * Sets the connect string, such as {@code ws::addr=localhost:9000;} or {@code
   * ws://localhost:9000}. The default is the environment variable {@code QDB_CLIENT_CONF}.
   */
  public QwpSinkBuilder<T> setUrl(String url) {
    return set(QwpOptions.URL, url);
  }

  /** Sets the user for HTTP Basic authentication. */
  public QwpSinkBuilder<T> setUsername(String username) {
    return set(QwpOptions.USERNAME, username);
  }

  /**
   * Sets the password for HTTP Basic authentication. A literal password is serialized into the job
   * graph, so prefer a reference such as <code>${env:QWP_PASSWORD}</code>, which each process
   * resolves when it connects.
   */
  public QwpSinkBuilder<T> setPassword(String password) {
    return set(QwpOptions.PASSWORD, password);
  }

  /**
   * Sets a Bearer token, to use in place of a user and a password. It can be a reference, as in
   * {@link #setPassword}.
   */
  public QwpSinkBuilder<T> setToken(String token) {
    return set(QwpOptions.TOKEN, token);
  }

  /**
   * Sets the table to write to. With a {@link #setTableSelector selector}, this is the table for
   * the elements for which the selector returns null.
   */
  public QwpSinkBuilder<T> setTable(String table) {
    return set(QwpOptions.TABLE_NAME, table);
  }

  /**
   * Chooses a table for each element. Each table is found or created when its first row arrives.
   */
  public QwpSinkBuilder<T> setTableSelector(TableSelector<T> selector) {
    this.selector = selector;
    return this;
  }

  /**
   * Writes POJOs or records of this class. Each field becomes a column, and so does each field of a
   * nested POJO or record.
   */
  public QwpSinkBuilder<T> setType(Class<T> type) {
    return setSerializer(ObjectSerializers.ofClass(type));
  }

  /**
   * Writes elements of this type, usually {@code stream.getType()}. It must describe Row, RowData,
   * a POJO or a record.
   */
  public QwpSinkBuilder<T> setType(TypeInformation<T> type) {
    return setSerializer(ObjectSerializers.ofType(type));
  }

  /** Writes RowData of this type. The elements of the stream must be RowData. */
  @SuppressWarnings("unchecked")
  public QwpSinkBuilder<T> setRowType(RowType rowType) {
    return setSerializer((RowSerializer<T>) new RowDataSerializer(rowType));
  }

  /** Writes elements of any type, with a serializer that puts each value into its column. */
  public QwpSinkBuilder<T> setSerializer(RowSerializer<T> serializer) {
    this.serializer = serializer;
    return this;
  }

  /**
   * Names the column that holds the designated timestamp. It can be a time, ISO 8601 text, or a
   * number with a {@link #setTimestampUnit unit}. The name {@code now()} selects the writer's
   * clock.
   */
  public QwpSinkBuilder<T> setTimestampColumn(String column) {
    return set(QwpOptions.TIMESTAMP_COLUMN, column);
  }

  /** Sets the unit of the timestamp column, which is required if that column is a number. */
  public QwpSinkBuilder<T> setTimestampUnit(EpochUnit unit) {
    return set(QwpSinkOptions.TIMESTAMP_UNIT, unit.toString());
  }

  /** Sets the zone of local times, such as LocalDateTime fields. The default is UTC. */
  public QwpSinkBuilder<T> setTimeZone(ZoneId zone) {
    return set(QwpSinkOptions.TIME_ZONE, zone.getId());
  }

  /**
   * Stores each key of these maps, variants or JSON strings in a column of its own. The sink adds
   * the column when the key first appears.
   */
  public QwpSinkBuilder<T> setExpandColumns(String... columns) {
    return set(QwpSinkOptions.EXPAND_COLUMNS, Sql.identifiers(NameList.parseEach(columns)));
  }

  /**
   * Limits the columns that expansion may give a table. A row whose new keys would exceed the limit
   * is a bad row. The default is 500.
   */
  public QwpSinkBuilder<T> setMaxColumns(int columns) {
    return set(QwpSinkOptions.MAX_COLUMNS, columns);
  }

  /**
   * Chooses whether a change replaces its key's row, which is the default, or is appended to a
   * history. A history needs a {@link #setPrimaryKey primary key}.
   */
  public QwpSinkBuilder<T> setChangelogMode(Changelog mode) {
    return set(QwpSinkOptions.CHANGELOG_MODE, mode);
  }

  /**
   * Makes each write an upsert on these columns. If none of them is a time, the table holds one row
   * for each key.
   */
  public QwpSinkBuilder<T> setPrimaryKey(String... columns) {
    primaryKey = NameList.parseEach(columns);
    return this;
  }

  /**
   * Sets what is guaranteed after a failure. The default is exactly-once, under which rows become
   * visible when their checkpoint completes.
   */
  public QwpSinkBuilder<T> setDeliveryGuarantee(DeliveryGuarantee guarantee) {
    return set(QwpSinkOptions.DELIVERY_GUARANTEE, guarantee);
  }

  /** Creates these string columns as SYMBOL. A column that exists keeps its type. */
  public QwpSinkBuilder<T> setSymbolColumns(String... columns) {
    return set(QwpSinkOptions.SYMBOL_COLUMNS, Sql.identifiers(NameList.parseEach(columns)));
  }

  /** Creates these string columns as SYMBOL with an index. A column that exists is not changed. */
  public QwpSinkBuilder<T> setIndexedColumns(String... columns) {
    return set(QwpSinkOptions.INDEXED_COLUMNS, Sql.identifiers(NameList.parseEach(columns)));
  }

  /** Sets the QuestDB type with which a column is created. Call it once for each such column. */
  public QwpSinkBuilder<T> setColumnType(String column, ColumnType type) {
    String earlier = options.getOptional(QwpSinkOptions.COLUMN_TYPES).orElse("");
    return set(
        QwpSinkOptions.COLUMN_TYPES,
        earlier + "," + Sql.identifier(NameList.parseOne(column)) + " " + type);
  }

  /** Sets the partition size of a table that the sink creates. The default is a day. */
  public QwpSinkBuilder<T> setPartitionBy(PartitionBy partitionBy) {
    return set(QwpSinkOptions.PARTITION_BY, partitionBy);
  }

  /**
   * Sets how long a table that the sink creates keeps its rows, such as {@code 30 days} or {@code 3
   * months}. By default it keeps them for good.
   */
  public QwpSinkBuilder<T> setTtl(String ttl) {
    return set(QwpSinkOptions.TTL, ttl);
  }

  /**
   * Sets how many distinct values to expect in each SYMBOL column that the sink creates. The
   * default is the server's.
   */
  public QwpSinkBuilder<T> setSymbolCapacity(int capacity) {
    return set(QwpSinkOptions.SYMBOL_CAPACITY, capacity);
  }

  /**
   * Allows or rejects all values that QuestDB cannot store exactly, such as NaN. By default they
   * are rejected, as bad rows.
   */
  public QwpSinkBuilder<T> setLossyValues(LossyValues lossyValues) {
    return set(QwpSinkOptions.LOSSY_VALUES, lossyValues.name());
  }

  /** Allows only these kinds of lossy value. A value of any other kind makes a bad row. */
  public QwpSinkBuilder<T> setLossyValues(LossyKind... allowed) {
    return set(
        QwpSinkOptions.LOSSY_VALUES,
        Arrays.stream(allowed).map(LossyKind::toString).collect(Collectors.joining(",")));
  }

  /** Sets what happens to a row that cannot be stored. By default it fails the job. */
  public QwpSinkBuilder<T> setBadRows(BadRowPolicy policy) {
    return set(QwpSinkOptions.BAD_ROWS, policy);
  }

  /**
   * Passes each bad row to this handler, at least once. A bad row then fails the job only if the
   * handler throws.
   */
  public QwpSinkBuilder<T> setBadRowHandler(BadRowHandler handler) {
    this.badRowHandler = handler;
    return this;
  }

  /**
   * Names the table that receives bad rows under {@link BadRowPolicy#DEAD_LETTER}. The default is
   * {@code qwp_dead_letters}.
   */
  public QwpSinkBuilder<T> setDeadLetterTable(String table) {
    return set(QwpSinkOptions.DEAD_LETTER_TABLE, table);
  }

  /**
   * Sets what happens to a delete in the changelog. QuestDB cannot delete single rows, so by
   * default a delete fails the job.
   */
  public QwpSinkBuilder<T> setDeletes(Deletes deletes) {
    return set(QwpSinkOptions.DELETES, deletes);
  }

  /**
   * Names the BOOLEAN column that marks a deleted row under {@link Deletes#TOMBSTONE}. The default
   * is {@code deleted}.
   */
  public QwpSinkBuilder<T> setTombstoneColumn(String column) {
    return set(QwpSinkOptions.TOMBSTONE_COLUMN, column);
  }

  /**
   * Sets how long the sink retries through an outage before it fails the job. The default is 5
   * minutes.
   */
  public QwpSinkBuilder<T> setCommitTimeout(Duration timeout) {
    return set(QwpSinkOptions.COMMIT_TIMEOUT, timeout);
  }

  /**
   * Limits the transactions that a subtask holds open, each of which uses a connection. Further
   * rows are sent from the log at the commit. The default is 32 divided by the parallelism, and at
   * least 2.
   */
  public QwpSinkBuilder<T> setMaxOpenTransactions(int perSubtask) {
    return set(QwpSinkOptions.MAX_OPEN_TRANSACTIONS, perSubtask);
  }

  /**
   * Sets the directory for transaction logs, on a file system that all workers share. The default
   * is {@code qwp-transaction-logs} in the job's checkpoint directory.
   */
  public QwpSinkBuilder<T> setTransactionLogDirectory(String directory) {
    return set(QwpSinkOptions.LOG_DIRECTORY, directory);
  }

  /**
   * Sets the largest transaction log that may be stored inside a checkpoint, which matters only
   * where there is no log directory. The default is 4 MiB.
   */
  public QwpSinkBuilder<T> setTransactionLogMaxInlineSize(MemorySize size) {
    return set(QwpSinkOptions.LOG_MAX_INLINE_SIZE, size);
  }

  /**
   * Sets how long a committed log is kept, so that it can be sent again if the server loses its
   * rows. The default is 2 minutes.
   */
  public QwpSinkBuilder<T> setTransactionLogRetention(Duration retention) {
    return set(QwpSinkOptions.LOG_RETENTION, retention);
  }

  /**
   * Lets a restored job continue when a transaction log is missing, which loses the rows of that
   * log. By default the job fails.
   */
  public QwpSinkBuilder<T> setTransactionLogIgnoreMissing(boolean ignoreMissing) {
    return set(QwpSinkOptions.LOG_IGNORE_MISSING, ignoreMissing);
  }

  /**
   * Deletes logs of this age from the log directory, including those of other jobs. It must be at
   * least an hour. By default, the logs of other jobs are never deleted.
   */
  public QwpSinkBuilder<T> setTransactionLogOrphanAge(Duration age) {
    return set(QwpSinkOptions.LOG_ORPHAN_AGE, age);
  }

  /**
   * Commits after this many rows. The flush settings apply only where checkpoints do not commit:
   * under a weaker guarantee, or without checkpoints. The default is 0, which means no limit.
   */
  public QwpSinkBuilder<T> setBufferFlushMaxRows(int rows) {
    return set(QwpSinkOptions.FLUSH_MAX_ROWS, rows);
  }

  /** Commits after this many bytes, where checkpoints do not commit. The default is 14 MiB. */
  public QwpSinkBuilder<T> setBufferFlushMaxBytes(MemorySize size) {
    return set(QwpSinkOptions.FLUSH_MAX_BYTES, size);
  }

  /**
   * Commits when the oldest buffered row has waited this long, where checkpoints do not commit. The
   * default is a second, and zero turns the timer off.
   */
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
   * Validates the settings and returns the sink. It does not connect to the server.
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
