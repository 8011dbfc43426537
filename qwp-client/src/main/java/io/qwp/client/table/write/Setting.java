package io.qwp.client.table.write;

/** The settings that error messages offer as a way out. Each engine has its own name for them. */
public enum Setting {
  TIMESTAMP_COLUMN,
  ALLOW_LOSSY_VALUES,
  BAD_ROWS,
  AT_LEAST_ONCE,
  COMMIT_TIMEOUT,
  LOG_DIRECTORY,
  MAX_INLINE_LOG_SIZE,
  LOG_RETENTION,
  IGNORE_MISSING_LOGS
}
