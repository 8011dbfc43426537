package io.qwp.beam.internal.lookup;

import io.qwp.beam.internal.types.QueryValues;
import io.qwp.beam.internal.types.TimeType;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.lookup.internal.Probe;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Extracts from an element the key and the time to look up. */
final class Probes implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<Integer> keys;

  /** The index of the time field, or -1 to use the element's event time. */
  private final int time;

  /**
   * Throws {@link IllegalArgumentException} if a field is missing, or if the time field has another
   * type.
   */
  Probes(Schema schema, LookupSettings settings) {
    List<String> names = settings.keyFields.isEmpty() ? settings.keyColumns : settings.keyFields;
    if (names.size() != settings.keyColumns.size()) {
      throw new IllegalArgumentException(
          "The key fields %s do not match the key columns %s in number."
              .formatted(names, settings.keyColumns));
    }
    keys = names.stream().map(name -> indexOf(schema, name)).toList();
    time = settings.timeField != null ? indexOf(schema, settings.timeField) : onlyTime(schema);
    if (time >= 0 && TimeType.of(schema.getField(time).getType()) == null) {
      throw new IllegalArgumentException(
          "Field '%s' is %s, and not a time."
              .formatted(schema.nameOf(time), schema.getField(time).getType()));
    }
  }

  /** Returns null if a key field or the time is null, because such an element matches no row. */
  @Nullable Probe of(Row row, org.joda.time.Instant eventTime) {
    List<Object> key = new ArrayList<>();
    for (int field : keys) {
      Object value = QueryValues.of(row, field);
      if (value == null) {
        return null;
      }
      key.add(value);
    }
    Object at = time < 0 ? Instant.ofEpochMilli(eventTime.getMillis()) : QueryValues.of(row, time);
    return at == null ? null : new Probe(key, (Instant) at);
  }

  private int onlyTime(Schema schema) {
    List<Integer> times =
        IntStream.range(0, schema.getFieldCount())
            .filter(i -> TimeType.of(schema.getField(i).getType()) != null && !keys.contains(i))
            .boxed()
            .toList();
    if (times.size() > 1) {
      throw new IllegalArgumentException(
          "Any of the fields %s could be the time to look up. Name one with withTimeField()."
              .formatted(times.stream().map(schema::nameOf).toList()));
    }
    return times.isEmpty() ? -1 : times.get(0);
  }

  private static int indexOf(Schema schema, String name) {
    return IntStream.range(0, schema.getFieldCount())
        .filter(i -> Sql.sameName(schema.nameOf(i), name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'%s' is not among the fields %s.".formatted(name, schema.getFieldNames())));
  }
}
