package io.qwp.flink.sink;

import static org.apache.flink.configuration.ConfigOptions.key;

import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.time.Duration;
import java.util.Set;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** The options of the sink, for SQL and for {@link QwpSinkBuilder}, which has a setter for each. */
@PublicEvolving
public final class QwpSinkOptions {
  public static final ConfigOption<DeliveryGuarantee> DELIVERY_GUARANTEE =
      key("sink.delivery-guarantee")
          .enumType(DeliveryGuarantee.class)
          .defaultValue(DeliveryGuarantee.EXACTLY_ONCE)
          .withDescription("What holds after a failure.");

  public static final ConfigOption<String> SYMBOL_COLUMNS =
      text("sink.symbol-columns", "String columns that are created as SYMBOL.");

  public static final ConfigOption<String> COLUMN_TYPES =
      text("sink.column-types", "Types for new columns, such as: id UUID, place GEOHASH(6c).");

  public static final ConfigOption<PartitionBy> PARTITION_BY =
      key("sink.partition-by")
          .enumType(PartitionBy.class)
          .defaultValue(PartitionBy.DAY)
          .withDescription("The partition size of a new table.");

  public static final ConfigOption<String> TTL =
      text("sink.ttl", "How long a new table keeps its rows, such as 30 days.");

  public static final ConfigOption<Integer> SYMBOL_CAPACITY =
      key("sink.symbol-capacity")
          .intType()
          .noDefaultValue()
          .withDescription("The distinct values expected in a new SYMBOL column.");

  public static final ConfigOption<String> INDEXED_COLUMNS =
      text("sink.indexed-columns", "String columns that are created as SYMBOL with an index.");

  public static final ConfigOption<String> TIMESTAMP_UNIT =
      text("timestamp-unit", "What a number in the timestamp column counts: s, ms, us or ns.");

  public static final ConfigOption<String> TIME_ZONE =
      text("time-zone", "The zone of the TIMESTAMP columns that have none, such as Europe/Berlin.");

  public static final ConfigOption<String> EXPAND_COLUMNS =
      text("sink.expand-columns", "Maps, variants and JSON text whose keys become columns.");

  public static final ConfigOption<Integer> MAX_COLUMNS =
      key("sink.max-columns")
          .intType()
          .defaultValue(WriteSpec.DEFAULT_MAX_COLUMNS)
          .withDescription("The number of columns at which expansion adds no more to a table.");

  public static final ConfigOption<Changelog> CHANGELOG_MODE =
      key("sink.changelog-mode")
          .enumType(Changelog.class)
          .defaultValue(Changelog.UPSERT)
          .withDescription("Whether a change replaces its key's row, or is appended to a history.");

  public static final ConfigOption<String> LOSSY_VALUES =
      key("sink.lossy-values")
          .stringType()
          .defaultValue("reject")
          .withDescription(
              "The changes that QuestDB may make to a value: reject (none), allow (all), or a list"
                  + " of kinds such as: nan, rounding.");

  public static final ConfigOption<BadRowPolicy> BAD_ROWS =
      key("sink.bad-rows")
          .enumType(BadRowPolicy.class)
          .defaultValue(BadRowPolicy.FAIL)
          .withDescription("What becomes of a row that cannot be stored.");

  public static final ConfigOption<String> DEAD_LETTER_TABLE =
      key("sink.dead-letter-table")
          .stringType()
          .defaultValue(WriteSpec.DEFAULT_DEAD_LETTER_TABLE)
          .withDescription("The QuestDB table that takes bad rows.");

  public static final ConfigOption<Deletes> DELETES =
      key("sink.deletes")
          .enumType(Deletes.class)
          .defaultValue(Deletes.FAIL)
          .withDescription("What becomes of a delete, as QuestDB cannot delete rows.");

  public static final ConfigOption<String> TOMBSTONE_COLUMN =
      key("sink.tombstone-column")
          .stringType()
          .defaultValue("deleted")
          .withDescription("The BOOLEAN column that marks a row as deleted.");

  public static final ConfigOption<Duration> COMMIT_TIMEOUT =
      key("sink.commit-timeout")
          .durationType()
          .defaultValue(WriteSpec.DEFAULT_COMMIT_TIMEOUT)
          .withDescription("How long the sink waits through an outage before it fails the job.");

  public static final ConfigOption<Integer> MAX_OPEN_TRANSACTIONS =
      key("sink.max-open-transactions")
          .intType()
          .noDefaultValue()
          .withDescription(
              "How many transactions, each with a connection, a subtask holds open. By default 32"
                  + " divided by the parallelism, and at least 2.");

  public static final ConfigOption<String> LOG_DIRECTORY =
      text(
          "sink.transaction-log.dir",
          "A directory that all workers share. By default, one in the checkpoint directory.");

  public static final ConfigOption<MemorySize> LOG_MAX_INLINE_SIZE =
      key("sink.transaction-log.max-inline-size")
          .memoryType()
          .defaultValue(MemorySize.ofMebiBytes(4))
          .withDescription("The largest log that travels inside a checkpoint.");

  public static final ConfigOption<Duration> LOG_RETENTION =
      key("sink.transaction-log.retention")
          .durationType()
          .defaultValue(LogOptions.DEFAULT_RETENTION)
          .withDescription("How long a committed log is kept, in case the server loses its rows.");

  public static final ConfigOption<Boolean> LOG_IGNORE_MISSING =
      key("sink.transaction-log.ignore-missing")
          .booleanType()
          .defaultValue(false)
          .withDescription("Whether to go on without the rows of a log that is lost.");

  public static final ConfigOption<Duration> LOG_ORPHAN_AGE =
      key("sink.transaction-log.orphan-age")
          .durationType()
          .noDefaultValue()
          .withDescription("The age at which any job's logs in the directory are deleted.");

  public static final ConfigOption<Integer> FLUSH_MAX_ROWS =
      key("sink.buffer-flush.max-rows")
          .intType()
          .defaultValue(0)
          .withDescription("Rows that trigger a commit, where checkpoints do not. 0 is off.");

  public static final ConfigOption<MemorySize> FLUSH_MAX_BYTES =
      key("sink.buffer-flush.max-bytes")
          .memoryType()
          .defaultValue(MemorySize.ofMebiBytes(14))
          .withDescription("Bytes that trigger a commit, where checkpoints do not. 0 is off.");

  public static final ConfigOption<Duration> FLUSH_INTERVAL =
      key("sink.buffer-flush.interval")
          .durationType()
          .defaultValue(Duration.ofSeconds(1))
          .withDescription(
              "The longest that a row waits, where checkpoints do not commit. 0 is off.");

  /** Every option above. */
  public static final Set<ConfigOption<?>> ALL =
      Set.of(
          DELIVERY_GUARANTEE,
          SYMBOL_COLUMNS,
          COLUMN_TYPES,
          PARTITION_BY,
          TTL,
          SYMBOL_CAPACITY,
          INDEXED_COLUMNS,
          TIMESTAMP_UNIT,
          TIME_ZONE,
          EXPAND_COLUMNS,
          MAX_COLUMNS,
          CHANGELOG_MODE,
          LOSSY_VALUES,
          BAD_ROWS,
          DEAD_LETTER_TABLE,
          DELETES,
          TOMBSTONE_COLUMN,
          COMMIT_TIMEOUT,
          MAX_OPEN_TRANSACTIONS,
          LOG_DIRECTORY,
          LOG_MAX_INLINE_SIZE,
          LOG_RETENTION,
          LOG_IGNORE_MISSING,
          LOG_ORPHAN_AGE,
          FLUSH_MAX_ROWS,
          FLUSH_MAX_BYTES,
          FLUSH_INTERVAL);

  private QwpSinkOptions() {}

  private static ConfigOption<String> text(String key, String description) {
    return key(key).stringType().noDefaultValue().withDescription(description);
  }
}
