package io.qwp.client.types;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row that a sender took and the server is not known to have stored. {@code QwpSender.resend}
 * writes it again.
 *
 * @param values the columns that are not NULL, in order, as a query result gives such values
 * @param types the type in which each of those columns was written
 * @param timestamp the designated timestamp, or null for a row that ended with {@code atNow()}
 * @param timestampType its unit: TIMESTAMP or TIMESTAMP_NANOS
 * @param reason why the row was not stored, in the server's words if it refused the row
 */
public record UndeliveredRow(
    String table,
    Map<String, Object> values,
    Map<String, QwpType> types,
    @Nullable Instant timestamp,
    QwpType timestampType,
    String reason) {

  /** Copies the maps, which must name the same columns. */
  public UndeliveredRow {
    if (!values.keySet().equals(types.keySet())) {
      throw new IllegalArgumentException(
          "the values are of %s, but the types of %s".formatted(values.keySet(), types.keySet()));
    }
    values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    types = Collections.unmodifiableMap(new LinkedHashMap<>(types));
  }

  /** A copy in which one column is mended, or left out if the value is null. */
  public UndeliveredRow with(String column, QwpType type, @Nullable Object value) {
    String name =
        values.keySet().stream().filter(column::equalsIgnoreCase).findFirst().orElse(column);
    Map<String, Object> newValues = new LinkedHashMap<>(values);
    Map<String, QwpType> newTypes = new LinkedHashMap<>(types);
    newValues.compute(name, (key, old) -> value);
    newTypes.compute(name, (key, old) -> value == null ? null : type);
    return new UndeliveredRow(table, newValues, newTypes, timestamp, timestampType, reason);
  }

  @Override
  public String toString() {
    return table + values + (timestamp == null ? "" : " at " + timestamp) + ": " + reason;
  }
}
