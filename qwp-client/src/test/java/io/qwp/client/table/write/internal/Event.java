package io.qwp.client.table.write.internal;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.time.Duration;
import java.util.List;

/** The row of most tests. Events that differ only in their id share a timestamp. */
public record Event(long id, String key, String note) {
  static final long MICROS = 1_700_000_000_000_000L;

  static final RowSerializer<Event> SERIALIZER =
      new RowSerializer<>() {
        @Override
        public List<Column> fields() {
          return List.of(
              new Column("id", ColumnType.LONG),
              new Column("k", ColumnType.SYMBOL),
              new Column("note", ColumnType.VARCHAR),
              new Column("ts", ColumnType.TIMESTAMP));
        }

        @Override
        public void serialize(Event event, RowWriter row) {
          row.putLong(0, event.id);
          row.putString(1, event.key);
          row.putString(2, event.note);
          row.putEpochMicros(3, MICROS);
        }
      };

  public static Event of(long id) {
    return new Event(id, "key" + id % 7, Long.toString(id));
  }

  public static WriteSpec.Builder<Event> spec(String url, String table) {
    return WriteSpec.builder(QwpConfig.parse(url), SERIALIZER)
        .table(table)
        .commitTimeout(Duration.ofMinutes(1));
  }
}
