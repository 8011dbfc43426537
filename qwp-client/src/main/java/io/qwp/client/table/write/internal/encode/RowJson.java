package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.value.internal.DocumentWriter;
import io.qwp.client.table.value.internal.JavaDocuments;
import io.qwp.client.table.value.internal.JsonWriter;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.tables.LoggedTable;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.internal.ArrayShape;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Formats a bad row as a JSON object. Bytes become Base64, and other types that JSON lacks become
 * strings.
 */
public final class RowJson extends JavaDocuments {

  private RowJson() {}

  /** A row of a logged frame, which is for one of the tables. */
  public static String of(TableBlock rows, int row, Collection<LoggedTable> tables) {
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
    JsonWriter json = new JsonWriter();
    // The row's own object, and an array's dimensions, do not count as nesting.
    json.begin(-1 - ArrayShape.MAX_DIMENSIONS);
    new RowJson().walk(values, json);
    return new String(json.finish().toByteArray(), StandardCharsets.UTF_8);
  }

  @Override
  protected void walkOther(Object value, DocumentWriter out) {
    if (value instanceof DoubleArray array) {
      array(array, 0, 0, out);
    } else {
      out.putString(value.toString());
    }
  }

  /** Returns the index of the next element. */
  private static int array(DoubleArray array, int dimension, int start, DocumentWriter out) {
    if (dimension == array.shape().length) {
      double element = array.values()[start];
      if (Double.doubleToRawLongBits(element)
          == Double.doubleToRawLongBits(RowWriter.NULL_ELEMENT)) {
        out.putNull();
      } else {
        out.putDouble(element);
      }
      return start + 1;
    }
    int next = start;
    out.beginArray();
    for (int i = 0; i < array.shape()[dimension]; i++) {
      next = array(array, dimension + 1, next, out);
    }
    out.endArray();
    return next;
  }
}
