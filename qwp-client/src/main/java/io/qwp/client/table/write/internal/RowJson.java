package io.qwp.client.table.write.internal;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.TableBlock;
import io.qwp.client.table.schema.Sql;
import io.qwp.client.table.schema.TableSchema;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.types.DoubleArray;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a bad row as a JSON object. Bytes are Base64, and whatever JSON lacks is a string. */
final class RowJson {
  private final StringBuilder out = new StringBuilder();

  private RowJson() {}

  /** A row of a logged frame, which is for one of the tables. */
  static String of(TableBlock rows, int row, Collection<LoggedTable> tables) {
    String timestamp =
        tables.stream()
            .map(LoggedTable::definition)
            .filter(table -> table.name().equals(rows.name()))
            .findFirst()
            .orElseThrow()
            .timestampColumn();
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (ColumnView column : rows.columns()) {
      if (!Sql.sameName(column.name(), TableSchema.ROW_ID)) {
        values.put(column.name().isEmpty() ? timestamp : column.name(), column.getObject(row));
      }
    }
    return of(values);
  }

  static String of(Map<String, @Nullable Object> values) {
    RowJson json = new RowJson();
    json.out.append('{');
    values.forEach(
        (name, value) -> {
          json.out.append(json.out.length() > 1 ? "," : "");
          json.string(name);
          json.out.append(':');
          json.value(value);
        });
    return json.out.append('}').toString();
  }

  private void value(@Nullable Object value) {
    if (value == null || value instanceof Boolean) {
      out.append(value);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      out.append(number);
    } else if (value instanceof byte[] bytes) {
      string(Base64.getEncoder().encodeToString(bytes));
    } else if (value instanceof DoubleArray array) {
      array(array, 0, 0);
    } else {
      string(value.toString());
    }
  }

  /** Returns the index of the next element. */
  private int array(DoubleArray array, int dimension, int start) {
    if (dimension == array.shape().length) {
      double element = array.values()[start];
      boolean isNull =
          Double.doubleToRawLongBits(element) == Double.doubleToRawLongBits(RowWriter.NULL_ELEMENT);
      value(isNull ? null : element);
      return start + 1;
    }
    int next = start;
    out.append('[');
    for (int i = 0; i < array.shape()[dimension]; i++) {
      out.append(i > 0 ? "," : "");
      next = array(array, dimension + 1, next);
    }
    out.append(']');
    return next;
  }

  private void string(String text) {
    out.append('"');
    text.codePoints()
        .forEach(
            c -> {
              if (c == '"' || c == '\\') {
                out.append('\\').append((char) c);
              } else if (c < ' ' || Character.getType(c) == Character.SURROGATE) {
                out.append("\\u%04x".formatted(c));
              } else {
                out.appendCodePoint(c);
              }
            });
    out.append('"');
  }
}
