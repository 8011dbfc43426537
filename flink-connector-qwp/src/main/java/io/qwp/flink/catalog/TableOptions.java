package io.qwp.flink.catalog;

import static io.qwp.flink.sink.QwpSinkOptions.CHANGELOG_MODE;
import static io.qwp.flink.sink.QwpSinkOptions.COLUMN_TYPES;
import static io.qwp.flink.sink.QwpSinkOptions.DELETES;
import static io.qwp.flink.sink.QwpSinkOptions.EXPAND_COLUMNS;
import static io.qwp.flink.sink.QwpSinkOptions.INDEXED_COLUMNS;
import static io.qwp.flink.sink.QwpSinkOptions.PARTITION_BY;
import static io.qwp.flink.sink.QwpSinkOptions.SYMBOL_CAPACITY;
import static io.qwp.flink.sink.QwpSinkOptions.SYMBOL_COLUMNS;
import static io.qwp.flink.sink.QwpSinkOptions.TIMESTAMP_UNIT;
import static io.qwp.flink.sink.QwpSinkOptions.TIME_ZONE;
import static io.qwp.flink.sink.QwpSinkOptions.TOMBSTONE_COLUMN;
import static io.qwp.flink.sink.QwpSinkOptions.TTL;

import io.qwp.flink.common.QwpOptions;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;

/** Classifies the options of {@code CREATE TABLE} by what the catalog does with them. */
final class TableOptions {
  /** Options that can be read back from the QuestDB table once it exists. */
  static final Set<String> STORAGE =
      keys(
          QwpOptions.TIMESTAMP_COLUMN,
          SYMBOL_COLUMNS,
          INDEXED_COLUMNS,
          SYMBOL_CAPACITY,
          COLUMN_TYPES,
          PARTITION_BY,
          TTL);

  /**
   * Options that say what the stored values mean. A table keeps them even if they came from the
   * catalog's defaults.
   */
  static final Set<String> MEANING =
      keys(TIMESTAMP_UNIT, TIME_ZONE, EXPAND_COLUMNS, CHANGELOG_MODE, DELETES, TOMBSTONE_COLUMN);

  private TableOptions() {}

  static boolean isAccepted(String key) {
    return key.startsWith("sink.") || STORAGE.contains(key) || MEANING.contains(key);
  }

  /**
   * Whether the catalog stores the option. Transaction log options belong to a job, and not to the
   * table.
   */
  static boolean isKept(String key) {
    return isAccepted(key) && !key.startsWith("sink.transaction-log.");
  }

  static boolean isAlterable(String key) {
    return isKept(key) && !STORAGE.contains(key) && !MEANING.contains(key);
  }

  private static Set<String> keys(ConfigOption<?>... options) {
    return Stream.of(options).map(ConfigOption::key).collect(Collectors.toUnmodifiableSet());
  }
}
