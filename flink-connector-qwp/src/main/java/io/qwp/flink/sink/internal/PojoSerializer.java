package io.qwp.flink.sink.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.flink.common.DataFields;
import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the {@link DataFields} of a POJO or a record. */
final class PojoSerializer<T> implements RowSerializer<T> {
  private static final long serialVersionUID = 1L;

  private final Class<T> type;
  private final List<Column> columns;
  private final JavaValues values = new JavaValues();
  private transient Field @Nullable [] fields;

  PojoSerializer(Class<T> type) {
    this.type = type;
    if (type.getClassLoader() == null) {
      throw notAPojo();
    }
    columns =
        DataFields.of(type).stream()
            .map(f -> new Column(f.getName(), JavaValues.columnFor(f.getName(), f.getType())))
            .toList();
    if (columns.isEmpty()) {
      throw notAPojo();
    }
  }

  private IllegalArgumentException notAPojo() {
    return new IllegalArgumentException(
        type.getTypeName() + " is not a POJO or a record with fields. Give the sink a serializer.");
  }

  @Override
  public List<Column> fields() {
    return columns;
  }

  @Override
  public void serialize(T element, RowWriter out) {
    if (fields == null) {
      // By name, as another JVM may list the fields in another order.
      List<Field> declared = DataFields.of(type);
      fields = new Field[columns.size()];
      for (Field field : declared) {
        field.setAccessible(true);
        fields[columns.indexOf(Column.find(columns, field.getName()).orElseThrow())] = field;
      }
    }
    try {
      for (int i = 0; i < fields.length; i++) {
        put(element, fields[i], i, out);
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot read the fields of " + type.getName(), e);
    }
  }

  /** Primitives are read without boxing. */
  private void put(T element, Field field, int index, RowWriter out) throws IllegalAccessException {
    Class<?> kind = field.getType();
    if (kind == double.class || kind == float.class) {
      out.putDouble(index, field.getDouble(element));
    } else if (kind == long.class || kind == int.class || kind == short.class) {
      out.putLong(index, field.getLong(element));
    } else {
      values.put(index, field.get(element), out);
    }
  }
}
