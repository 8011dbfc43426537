package io.qwp.beam.internal.write;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.internal.values.Names;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.ScanClients;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.jspecify.annotations.Nullable;

/**
 * Fails a write that would use the worker's clock although the rows appear to have a time as text
 * or as a number, as rows from CSV, JSON and YAML do. The check runs on the workers, because the
 * clock is used only for elements that have no event time.
 */
final class ClockGuard {
  private static final Pattern TIME_NAME =
      Pattern.compile("(?i)ts|time|timestamp|date_?time|event_?time");

  private final WriteSettings settings;
  private final Schema schema;
  private final Field suspect;
  private final Set<String> checkedTables = new HashSet<>();

  private ClockGuard(WritePlan plan, Field suspect) {
    this.settings = plan.settings();
    this.schema = plan.schema();
    this.suspect = suspect;
  }

  /** Returns null if no field could be an overlooked time. */
  static @Nullable ClockGuard of(WritePlan plan) {
    return plan.schema().getFields().stream()
        .filter(field -> TIME_NAME.matcher(field.getName()).matches())
        .filter(field -> plan.settings().timestampColumn == null && plan.hasNoTimeField())
        .findFirst()
        .map(field -> new ClockGuard(plan, field))
        .orElse(null);
  }

  /**
   * Checks a row that has no event time. Call it before the row's table is created.
   *
   * @param chosen the row's table, or null for the default table
   */
  void check(@Nullable String chosen) {
    String table = chosen != null ? chosen : settings.table;
    if (table != null && !checkedTables.contains(table)) {
      if (isLegal(table.strip()) && !takesItsTimeFromAField(table.strip())) {
        throw new IllegalArgumentException(
            ("The rows for table '%s' would get the worker's clock, although their field '%s' (%s)"
                    + " looks like a time. Name it in withTimestampColumn() (timestamp_column), with"
                    + " a unit if it is a number, or name 'now()' there to ask for the clock.")
                .formatted(table, suspect.getName(), suspect.getType().getTypeName()));
      }
      checkedTables.add(table);
    }
  }

  /** An illegal table name is left to the writer, which reports the row as bad. */
  private static boolean isLegal(String table) {
    try {
      Names.checkTable(table);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private boolean takesItsTimeFromAField(String table) {
    try (QwpQueryClient client = ScanClients.create(settings.connection())) {
      return new Tables(client)
          .describe(table)
          .map(TableSchema::timestampColumn)
          .filter(column -> Sql.containsName(schema.getFieldNames(), column))
          .isPresent();
    }
  }
}
