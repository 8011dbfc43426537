package io.qwp.flink.table.source;

import static org.apache.flink.configuration.ConfigOptions.key;

import io.qwp.client.table.lookup.internal.AsOfSpec;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.TailSettings.LateRows;
import java.time.Duration;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;

/** The options of scans and lookups. Flink's own lookup cache and watermark options apply too. */
@PublicEvolving
public final class QwpSourceOptions {
  public static final ConfigOption<String> QUERY =
      key("scan.query")
          .stringType()
          .noDefaultValue()
          .withDescription("A query in QuestDB's SQL, to read in place of the table.");

  public static final ConfigOption<Integer> SPLITS =
      key("scan.partition.num")
          .intType()
          .noDefaultValue()
          .withDescription("How many time ranges to cut the read into.");

  public static final ConfigOption<ScanMode> MODE =
      key("scan.mode")
          .enumType(ScanMode.class)
          .defaultValue(ScanMode.BOUNDED)
          .withDescription("Whether to stop at the stored rows, or to follow new ones.");

  public static final ConfigOption<StartupMode> STARTUP_MODE =
      key("scan.startup.mode")
          .enumType(StartupMode.class)
          .defaultValue(StartupMode.EARLIEST)
          .withDescription("Where the read begins. A start time implies 'timestamp'.");

  public static final ConfigOption<String> STARTUP_TIME =
      key("scan.startup.timestamp")
          .stringType()
          .noDefaultValue()
          .withDescription(
              "The first timestamp to read, such as 2024-01-31 09:30:00. UTC unless it has an offset.");

  public static final ConfigOption<Long> STARTUP_MILLIS =
      key("scan.startup.timestamp-millis")
          .longType()
          .noDefaultValue()
          .withDescription("The first timestamp to read, in milliseconds since 1970.");

  public static final ConfigOption<Duration> LATENESS =
      key("scan.lateness")
          .durationType()
          .defaultValue(TailSettings.DEFAULT.lateness())
          .withDescription("How long SOURCE_WATERMARK() waits for rows that arrive out of order.");

  public static final ConfigOption<LateRows> LATE_ROWS =
      key("scan.late-rows")
          .enumType(LateRows.class)
          .defaultValue(TailSettings.DEFAULT.lateRows())
          .withDescription(
              "Whether a change that cannot be delivered fails the job, is counted, or is read again with its neighbours.");

  public static final ConfigOption<String> CHANGELOG_MODE =
      key("scan.changelog-mode")
          .stringType()
          .noDefaultValue()
          .withDescription(
              "'insert-only', or 'upsert' to emit changed rows as updates. Only a materialized view defaults to 'upsert'.");

  public static final ConfigOption<Integer> RECENT_ROWS =
      key("scan.recent-rows")
          .intType()
          .defaultValue(TailSettings.DEFAULT.recentRows())
          .withDescription("Among how many of the newest rows any number of late ones are found.");

  public static final ConfigOption<Duration> CLOCK_SKEW =
      key("scan.clock-skew")
          .durationType()
          .defaultValue(TailSettings.DEFAULT.clockSkew())
          .withDescription("How far ahead of the clock a row may be and still move the watermark.");

  public static final ConfigOption<Duration> POLL_INTERVAL =
      key("scan.poll-interval")
          .durationType()
          .defaultValue(TailSettings.DEFAULT.pollInterval())
          .withDescription("How often to look for new rows.");

  public static final ConfigOption<FilterPolicy> FILTER_POLICY =
      key("filter.handling.policy")
          .enumType(FilterPolicy.class)
          .defaultValue(FilterPolicy.ALWAYS)
          .withDescription("Whether filters are sent to QuestDB.");

  public static final ConfigOption<Boolean> LOOKUP_ASYNC =
      key("lookup.async")
          .booleanType()
          .defaultValue(true)
          .withDescription("Whether several lookups run at once.");

  public static final ConfigOption<Integer> LOOKUP_CONNECTIONS =
      key("lookup.async.connections")
          .intType()
          .defaultValue(4)
          .withDescription("How many lookups each subtask runs at once.");

  public static final ConfigOption<Boolean> LOOKUP_NEWEST =
      key("lookup.newest-row")
          .booleanType()
          .defaultValue(false)
          .withDescription("Whether a key matches only its row with the latest timestamp.");

  public static final ConfigOption<String> LOOKUP_AS_OF_COLUMN =
      key("lookup.as-of-column")
          .stringType()
          .noDefaultValue()
          .withDescription(
              "A declared column that the table lacks. A join on it finds each key's newest row at"
                  + " or before that time.");

  public static final ConfigOption<Duration> LOOKUP_AS_OF_TOLERANCE =
      key("lookup.as-of-tolerance")
          .durationType()
          .noDefaultValue()
          .withDescription("How much older than the time asked for a row may be.");

  public static final ConfigOption<Duration> LOOKUP_AS_OF_MAX_WAIT =
      key("lookup.as-of-max-wait")
          .durationType()
          .defaultValue(AsOfSpec.DEFAULT_MAX_WAIT)
          .withDescription("How long a lookup waits for the table to pass the time asked for.");

  /** Whether a read stops at the stored rows, or goes on to follow new ones. */
  public enum ScanMode {
    BOUNDED,
    CONTINUOUS
  }

  /** Where a read begins. */
  public enum StartupMode {
    EARLIEST,
    LATEST,
    TIMESTAMP
  }

  /** Whether filters are pushed down. */
  public enum FilterPolicy {
    ALWAYS,
    NEVER
  }

  private QwpSourceOptions() {}
}
