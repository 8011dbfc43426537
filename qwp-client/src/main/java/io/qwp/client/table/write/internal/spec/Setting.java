package io.qwp.client.table.write.internal.spec;

import java.util.Locale;
import java.util.Map;

/** The settings that error messages refer to. Flink and Beam each have their own names for them. */
public enum Setting {
  TIMESTAMP_COLUMN,
  TIMESTAMP_UNIT,
  TIME_ZONE,
  EXPAND_COLUMNS,
  MAX_COLUMNS,
  LOSSY_VALUES,
  BAD_ROWS,
  AT_LEAST_ONCE,
  COMMIT_TIMEOUT,
  LOG_DIRECTORY,
  MAX_INLINE_LOG_SIZE,
  LOG_RETENTION,
  IGNORE_MISSING_LOGS;

  /** The engine's name for this setting, or plain words if it has none. */
  public String nameIn(Map<Setting, String> names) {
    return names.getOrDefault(this, "'" + name().toLowerCase(Locale.ROOT).replace('_', ' ') + "'");
  }
}
