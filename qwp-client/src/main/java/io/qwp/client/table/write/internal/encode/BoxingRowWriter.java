package io.qwp.client.table.write.internal.encode;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.value.internal.DocumentWalker;
import io.qwp.client.table.value.internal.FlatField;
import io.qwp.client.table.value.internal.JsonWriter;
import io.qwp.client.table.value.internal.NestedRow;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.RowShape;
import io.qwp.client.types.DoubleArray;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects a bad row's values as objects, without checking them. */
final class BoxingRowWriter implements RowWriter {
  private final List<Column> fields;
  private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

  private BoxingRowWriter(List<Column> fields) {
    this.fields = fields;
    fields.forEach(field -> values.put(field.name(), null));
  }

  static <T> Map<String, @Nullable Object> valuesOf(
      T element, RowSerializer<T> serializer, RowShape shape) {
    BoxingRowWriter row = new BoxingRowWriter(shape.fields());
    // These fields are generated, so the element has no value for them.
    for (int field = 0; field < shape.fields().size(); field++) {
      FlatField flat = shape.flatFields().get(field);
      if (flat.form() == FlatField.Form.NULL_MARKER || field == shape.expandedTimestampField()) {
        row.values.remove(flat.name());
      }
    }
    serializer.serialize(element, row);
    return row.values;
  }

  private void put(int field, Object value) {
    values.put(fields.get(field).name(), value);
  }

  @Override
  public void putBoolean(int field, boolean value) {
    put(field, value);
  }

  @Override
  public void putLong(int field, long value) {
    put(field, value);
  }

  @Override
  public void putDouble(int field, double value) {
    if (fields.get(field).type().equals(ColumnType.FLOAT)) {
      put(field, (float) value);
    } else {
      put(field, value);
    }
  }

  @Override
  public void putString(int field, String value) {
    put(field, value);
  }

  @Override
  public void putUtf8(int field, byte[] bytes, int offset, int length) {
    put(field, new String(bytes, offset, length, StandardCharsets.UTF_8));
  }

  @Override
  public void putBytes(int field, byte[] bytes, int offset, int length) {
    put(field, Arrays.copyOfRange(bytes, offset, offset + length));
  }

  @Override
  public void putDecimal(int field, BigDecimal value) {
    put(field, value);
  }

  @Override
  public void putUnscaledDecimal(int field, long unscaled) {
    put(field, BigDecimal.valueOf(unscaled, fields.get(field).type().scale()));
  }

  @Override
  public void putTimestamp(int field, long epochMillis, int nanoOfMilli) {
    put(field, Instant.ofEpochMilli(epochMillis).plusNanos(nanoOfMilli));
  }

  @Override
  public void putArray(int field, int[] shape, double[] elements) {
    int count = Arrays.stream(shape).reduce(1, Math::multiplyExact);
    put(field, new DoubleArray(shape.clone(), Arrays.copyOf(elements, count)));
  }

  @Override
  public <V> void putDocument(int field, V value, DocumentWalker<V> walker) {
    try {
      put(field, new JsonWriter().format(value, walker));
    } catch (IllegalArgumentException e) {
      put(field, "(no JSON form: " + e.getMessage() + ")");
    }
  }

  @Override
  public void putNullRow(NestedRow row) {
    // Its fields are NULL already.
  }

  @Override
  public void reject(int field, Object value, String reason) {
    put(field, value);
  }
}
