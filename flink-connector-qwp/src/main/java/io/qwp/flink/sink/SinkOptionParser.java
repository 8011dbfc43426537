package io.qwp.flink.sink;

import static io.qwp.flink.common.OptionRanges.checkAtLeast;
import static io.qwp.flink.sink.QwpSinkOptions.BAD_ROWS;
import static io.qwp.flink.sink.QwpSinkOptions.CHANGELOG_MODE;
import static io.qwp.flink.sink.QwpSinkOptions.COLUMN_TYPES;
import static io.qwp.flink.sink.QwpSinkOptions.COMMIT_TIMEOUT;
import static io.qwp.flink.sink.QwpSinkOptions.DEAD_LETTER_TABLE;
import static io.qwp.flink.sink.QwpSinkOptions.DELETES;
import static io.qwp.flink.sink.QwpSinkOptions.DELIVERY_GUARANTEE;
import static io.qwp.flink.sink.QwpSinkOptions.EXPAND_COLUMNS;
import static io.qwp.flink.sink.QwpSinkOptions.INDEXED_COLUMNS;
import static io.qwp.flink.sink.QwpSinkOptions.LOG_DIRECTORY;
import static io.qwp.flink.sink.QwpSinkOptions.LOG_IGNORE_MISSING;
import static io.qwp.flink.sink.QwpSinkOptions.LOG_MAX_INLINE_SIZE;
import static io.qwp.flink.sink.QwpSinkOptions.LOSSY_VALUES;
import static io.qwp.flink.sink.QwpSinkOptions.MAX_COLUMNS;
import static io.qwp.flink.sink.QwpSinkOptions.PARTITION_BY;
import static io.qwp.flink.sink.QwpSinkOptions.SYMBOL_CAPACITY;
import static io.qwp.flink.sink.QwpSinkOptions.SYMBOL_COLUMNS;
import static io.qwp.flink.sink.QwpSinkOptions.TIMESTAMP_UNIT;
import static io.qwp.flink.sink.QwpSinkOptions.TIME_ZONE;
import static io.qwp.flink.sink.QwpSinkOptions.TOMBSTONE_COLUMN;
import static io.qwp.flink.sink.QwpSinkOptions.TTL;

import io.qwp.client.config.ConfigKey;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Scheme;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.ColumnTypeList;
import io.qwp.client.table.schema.internal.NameList;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.Ttl;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.value.internal.TimeParser;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.internal.SenderWriter;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.Setting;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.flink.common.History;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.sink.internal.ChangeSerializer;
import io.qwp.flink.sink.internal.FlinkLogStorage;
import io.qwp.flink.sink.internal.SinkInput;
import io.qwp.flink.sink.internal.SinkSettings;
import io.qwp.flink.sink.internal.SinkSettings.FlushTriggers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** Validates a sink's options, and translates them into the settings of its writers. */
final class SinkOptionParser {
  private static final int MAX_INLINE_BYTES = 1 << 30;

  private static final Map<Setting, String> SETTING_NAMES =
      Map.ofEntries(
          Map.entry(Setting.TIMESTAMP_COLUMN, name(QwpOptions.TIMESTAMP_COLUMN)),
          Map.entry(Setting.BAD_ROWS, name(BAD_ROWS) + " = 'dead-letter' or 'skip'"),
          Map.entry(Setting.AT_LEAST_ONCE, name(DELIVERY_GUARANTEE) + " = 'at-least-once'"),
          Map.entry(Setting.COMMIT_TIMEOUT, name(COMMIT_TIMEOUT)),
          Map.entry(
              Setting.LOG_DIRECTORY, name(LOG_DIRECTORY) + " or 'execution.checkpointing.dir'"),
          Map.entry(Setting.MAX_INLINE_LOG_SIZE, name(LOG_MAX_INLINE_SIZE)),
          Map.entry(Setting.LOG_RETENTION, name(QwpSinkOptions.LOG_RETENTION)),
          Map.entry(Setting.IGNORE_MISSING_LOGS, name(LOG_IGNORE_MISSING) + " = 'true'"),
          Map.entry(Setting.TIMESTAMP_UNIT, name(TIMESTAMP_UNIT)),
          Map.entry(Setting.TIME_ZONE, name(TIME_ZONE)),
          Map.entry(Setting.EXPAND_COLUMNS, name(EXPAND_COLUMNS)),
          Map.entry(Setting.MAX_COLUMNS, name(MAX_COLUMNS)),
          Map.entry(Setting.LOSSY_VALUES, name(LOSSY_VALUES)));

  private SinkOptionParser() {}

  /** Throws {@link IllegalArgumentException} naming the option or the column that is wrong. */
  static <T> SinkSettings<T> settings(ReadableConfig options, SinkInput<T> input) {
    checkAtLeast(options, QwpSinkOptions.FLUSH_MAX_ROWS, 0);
    checkAtLeast(options, QwpSinkOptions.MAX_OPEN_TRANSACTIONS, 0);
    checkAtLeast(options, QwpSinkOptions.FLUSH_INTERVAL, Duration.ZERO);
    checkAtLeast(options, QwpSinkOptions.COMMIT_TIMEOUT, Duration.ofMillis(1));
    checkAtLeast(options, QwpSinkOptions.LOG_RETENTION, Duration.ZERO);
    // Anything younger could be the log of a checkpoint that is in progress.
    checkAtLeast(options, QwpSinkOptions.LOG_ORPHAN_AGE, Duration.ofHours(1));
    long inlineBytes = options.get(QwpSinkOptions.LOG_MAX_INLINE_SIZE).getBytes();
    return new SinkSettings<>(
        UUID.randomUUID().toString(),
        System.currentTimeMillis(),
        writeSpec(options, input),
        options.get(QwpSinkOptions.DELIVERY_GUARANTEE),
        options.get(DELETES) == Deletes.FAIL && options.get(CHANGELOG_MODE) != Changelog.HISTORY,
        options.get(DELETES) == Deletes.IGNORE,
        new FlushTriggers(
            options.get(QwpSinkOptions.FLUSH_MAX_ROWS),
            options.get(QwpSinkOptions.FLUSH_MAX_BYTES).getBytes(),
            options.get(QwpSinkOptions.FLUSH_INTERVAL).toMillis()),
        new LogOptions(
            options
                .getOptional(QwpSinkOptions.LOG_DIRECTORY)
                .filter(directory -> !directory.isBlank())
                .map(FlinkLogStorage::normalize)
                .orElse(null),
            (int) Math.min(inlineBytes, MAX_INLINE_BYTES),
            options.get(QwpSinkOptions.LOG_RETENTION),
            options.get(QwpSinkOptions.LOG_IGNORE_MISSING)),
        options.getOptional(QwpSinkOptions.LOG_ORPHAN_AGE).orElse(null),
        options.getOptional(QwpSinkOptions.MAX_OPEN_TRANSACTIONS).orElse(null));
  }

  private static <T> WriteSpec<T> writeSpec(ReadableConfig options, SinkInput<T> input) {
    DeliveryGuarantee guarantee = options.get(DELIVERY_GUARANTEE);
    QwpConfig connection = QwpOptions.connection(options);
    checkConnection(connection, guarantee);
    if (SenderWriter.isNeededFor(connection) && !input.primaryKey().isEmpty()) {
      throw refusal(
          "udp:: or '" + Keys.SF_DIR + "' with a primary key",
          "They could deliver an older value after a newer one.");
    }
    if (connection.scheme() == Scheme.UDP && options.get(BAD_ROWS) == BadRowPolicy.DEAD_LETTER) {
      throw refusal("udp:: with dead letters", "Set " + name(BAD_ROWS) + " = 'skip'.");
    }
    List<String> indexed = names(options, INDEXED_COLUMNS);
    WriteSpec.Builder<T> spec =
        WriteSpec.builder(connection, serializer(options, input))
            .table(parse(options, QwpOptions.TABLE_NAME, NameList::parseOne).orElse(null))
            .selector(input.selector())
            .timestampUnit(parse(options, TIMESTAMP_UNIT, EpochUnit::parse).orElse(null))
            .timeZone(parse(options, TIME_ZONE, TimeParser::zone).orElse(null))
            .sessionZone(input.sessionZone())
            .expandColumns(names(options, EXPAND_COLUMNS))
            .maxColumns(options.get(MAX_COLUMNS))
            .eventTimeColumn(input.eventTimeColumn())
            .omittedColumns(input.omittedColumns())
            .symbolColumns(names(options, SYMBOL_COLUMNS))
            .symbolColumns(indexed)
            .layout(
                new TableLayout(
                    options.get(PARTITION_BY),
                    parse(options, TTL, Ttl::parse).orElse(null),
                    options.getOptional(SYMBOL_CAPACITY).orElse(0),
                    indexed))
            .exactlyOnce(guarantee == DeliveryGuarantee.EXACTLY_ONCE)
            .lossyValues(parse(options, LOSSY_VALUES, LossyKind::parse).orElse(Set.of()))
            .badRows(options.get(BAD_ROWS))
            .badRowHandler(input.badRowHandler())
            .deadLetterTable(NameList.parseOne(options.get(DEAD_LETTER_TABLE)))
            .commitTimeout(options.get(COMMIT_TIMEOUT))
            .settingNames(SETTING_NAMES);
    parse(options, COLUMN_TYPES, ColumnTypeList::parse)
        .ifPresent(columns -> columns.forEach(c -> spec.columnType(c.name(), c.type())));
    if (options.get(CHANGELOG_MODE) == Changelog.HISTORY) {
      spec.historyKey(input.primaryKey()).timestampColumn(History.TIME_COLUMN);
    } else {
      spec.primaryKey(input.primaryKey())
          .timestampColumn(QwpOptions.timestampColumn(options).orElse(null));
    }
    return spec.build();
  }

  private static String name(ConfigOption<?> option) {
    return "'" + option.key() + "'";
  }

  private static <T> RowSerializer<T> serializer(ReadableConfig options, SinkInput<T> input) {
    if (options.get(CHANGELOG_MODE) == Changelog.HISTORY) {
      checkHistory(options, input);
      return new ChangeSerializer.Changes<>(input.serializer());
    }
    if (options.get(DELETES) != Deletes.TOMBSTONE) {
      return input.serializer();
    }
    if (input.primaryKey().isEmpty()) {
      throw new IllegalArgumentException(
          name(DELETES) + " = 'tombstone' needs a primary key, to find the row to mark.");
    }
    return new ChangeSerializer.Tombstones<>(
        input.serializer(),
        NameList.parseOne(options.get(TOMBSTONE_COLUMN)),
        name(TOMBSTONE_COLUMN));
  }

  private static void checkHistory(ReadableConfig options, SinkInput<?> input) {
    String mode = name(CHANGELOG_MODE) + " = 'history'";
    if (input.primaryKey().isEmpty()) {
      throw new IllegalArgumentException(
          mode + " needs a primary key, to keep each key's changes in order.");
    }
    if (options.get(DELETES) == Deletes.TOMBSTONE) {
      throw new IllegalArgumentException(
          "%s appends deletes as they are, so remove %s.".formatted(mode, name(DELETES)));
    }
    boolean namesAnotherTime =
        QwpOptions.timestampColumn(options)
            .filter(column -> !Sql.sameName(column, History.TIME_COLUMN))
            .isPresent();
    if (namesAnotherTime || options.getOptional(TIMESTAMP_UNIT).isPresent()) {
      throw new IllegalArgumentException(
          "%s orders changes by a time of its own, '%s', so remove %s. The rows' times stay ordinary columns."
              .formatted(
                  mode,
                  History.TIME_COLUMN,
                  name(namesAnotherTime ? QwpOptions.TIMESTAMP_COLUMN : TIMESTAMP_UNIT)));
    }
  }

  /** Refuses the keys of a connect string that the guarantee decides. */
  private static void checkConnection(QwpConfig connection, DeliveryGuarantee guarantee) {
    for (ConfigKey<?> key : connection.setKeys()) {
      if (key == Keys.TRANSACTION || key == Keys.FLUSH_WAIT) {
        throw refusal("'" + key + "'", "Use " + name(DELIVERY_GUARANTEE) + " instead.");
      }
      if (key.name().startsWith(Keys.AUTO_FLUSH.name())) {
        throw refusal("'" + key + "'", "Use the 'sink.buffer-flush.*' options instead.");
      }
    }
    if (connection.isSet(Keys.SF_DIR) && guarantee == DeliveryGuarantee.EXACTLY_ONCE) {
      throw refusal(
          "'" + Keys.SF_DIR + "' under exactly-once delivery",
          "Use " + name(LOG_DIRECTORY) + " instead.");
    }
    if (connection.scheme() == Scheme.UDP && guarantee != DeliveryGuarantee.NONE) {
      throw refusal(
          "udp::, which confirms nothing", "Set " + name(DELIVERY_GUARANTEE) + " = 'none'.");
    }
  }

  private static IllegalArgumentException refusal(String what, String wayOut) {
    return new IllegalArgumentException(
        "The %s of a sink cannot have %s. %s".formatted(name(QwpOptions.URL), what, wayOut));
  }

  /** A list of columns, where a leaf may be written as {@code geo.lat}. */
  private static List<String> names(ReadableConfig options, ConfigOption<String> option) {
    return parse(options, option, NameList::parse).orElse(List.of()).stream()
        .map(FlatFields::columnName)
        .toList();
  }

  private static <V> Optional<V> parse(
      ReadableConfig options, ConfigOption<String> option, Function<String, V> parser) {
    try {
      return options.getOptional(option).map(parser);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Option %s is not valid: %s".formatted(name(option), e.getMessage()), e);
    }
  }
}
