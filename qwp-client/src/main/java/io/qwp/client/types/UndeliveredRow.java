package io.qwp.client.types;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row that a sender accepted, but that the server is not known to have stored. {@code
 * QwpSender.resend} writes it again.
 *
 * @param table the table that the row was written to
 * @param values the values of the columns that are not NULL, in order, as the Java objects that a
 *     query would return
 * @param types the type in which each of those columns was written
 * @param timestamp the designated timestamp, or null for a row that ended with {@code atNow()}
 * @param timestampType the unit of the timestamp: TIMESTAMP or TIMESTAMP_NANOS
 * @param reason why the row was not stored, in the server's words if it rejected the row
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

  /**
   * Returns a copy in which one column has a new type and value, or is left out if the value is
   * null. Use it to correct a rejected row before sending it again.
   */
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
