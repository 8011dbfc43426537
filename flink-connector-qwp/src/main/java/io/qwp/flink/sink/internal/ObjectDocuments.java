package io.qwp.flink.sink.internal;

import io.qwp.client.table.value.internal.DocumentWriter;
import io.qwp.client.table.value.internal.JavaDocuments;
import io.qwp.client.types.internal.DataFields;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.types.Row;

/** Also walks the rows, POJOs and records that lie in a map or a collection. Not thread-safe. */
final class ObjectDocuments extends JavaDocuments {
  private final Map<Class<?>, List<Field>> fieldsByClass = new HashMap<>();

  private final boolean untyped;

  /** An untyped map, such as {@code Map<String, Object>}, has its numbers treated as JSON's. */
  ObjectDocuments(boolean untyped) {
    this.untyped = untyped;
  }

  @Override
  protected void putInteger(long value, DocumentWriter out) {
    if (untyped) {
      out.putWholeNumber(value);
    } else {
      out.putLong(value);
    }
  }

  @Override
  protected void walkOther(Object value, DocumentWriter out) {
    if (value instanceof Row row) {
      walkRow(row, out);
    } else if (DataFields.isPojo(value.getClass())) {
      out.beginObject();
      for (Field field : fieldsByClass.computeIfAbsent(value.getClass(), DataFields::opened)) {
        out.key(field.getName());
        walk(DataFields.get(field, value), out);
      }
      out.endObject();
    } else {
      super.walkOther(value, out);
    }
  }

  /** Fields that have no names get Flink's default ones. */
  private void walkRow(Row row, DocumentWriter out) {
    Set<String> names = row.getFieldNames(true);
    out.beginObject();
    if (names == null) {
      for (int i = 0; i < row.getArity(); i++) {
        out.key("f" + i);
        walk(row.getField(i), out);
      }
    } else {
      for (String name : names) {
        out.key(name);
        walk(row.getField(name), out);
      }
    }
    out.endObject();
  }
}
