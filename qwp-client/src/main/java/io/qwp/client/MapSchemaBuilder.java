package io.qwp.client;

import io.qwp.client.codec.TableBuffer;
import io.qwp.client.types.QwpType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Builds a {@link RowSchema} for rows that are maps by column name. A missing key is NULL, and a
 * key that the schema lacks, or spells differently, refuses the row.
 */
public final class MapSchemaBuilder {
  private final RowSchema.Builder<Map<String, ?>> builder = RowSchema.builder();
  private final Set<String> keys = new LinkedHashSet<>();

  MapSchemaBuilder() {}

  /** See {@link RowSchema.Builder#column}. */
  public MapSchemaBuilder column(String name, QwpType type) {
    builder.column(name, type, row -> row.get(name));
    return addKey(name);
  }

  /** See {@link RowSchema.Builder#decimalColumn}. */
  public MapSchemaBuilder decimalColumn(String name, QwpType type, int scale) {
    builder.decimalColumn(name, type, scale, row -> row.get(name));
    return addKey(name);
  }

  /** See {@link RowSchema.Builder#geoHashColumn}. */
  public MapSchemaBuilder geoHashColumn(String name, int precisionBits) {
    builder.geoHashColumn(name, precisionBits, row -> row.get(name));
    return addKey(name);
  }

  /** Names the key that every row has for its designated timestamp: an Instant, or a count. */
  public MapSchemaBuilder at(String key, ChronoUnit unit) {
    builder.endWith(
        (row, out) -> {
          Object time = row.get(key);
          if (time instanceof Instant instant) {
            out.sender().at(instant);
          } else if (time instanceof Long || time instanceof Integer) {
            out.sender().at(((Number) time).longValue(), unit);
          } else {
            String given = time == null ? "nothing" : "a " + time.getClass().getTypeName();
            throw out.refuse(
                TableBuffer.DESIGNATED_TIMESTAMP,
                "key '%s' must hold an Instant or a Long, but holds %s".formatted(key, given));
          }
        });
    return addKey(key);
  }

  /**
   * Builds the schema. Its writer reads a missing key as NULL, and refuses a map with a key that
   * was not declared.
   */
  public RowSchema<Map<String, ?>> build() {
    Set<String> known = new LinkedHashSet<>(keys);
    return builder
        .add(
            (row, out) -> {
              for (String key : row.keySet()) {
                if (!known.contains(key)) {
                  throw out.refuse(key, "the schema has no such column, only " + known);
                }
              }
            })
        .build();
  }

  private MapSchemaBuilder addKey(String key) {
    if (!keys.add(key)) {
      throw new IllegalArgumentException("key '" + key + "' is in the schema twice");
    }
    return this;
  }
}
