package io.qwp.flink.sink.internal;

import io.qwp.client.table.value.internal.DocumentWalker;
import io.qwp.client.table.value.internal.DocumentWriter;
import io.qwp.client.table.value.internal.JavaDocuments;
import io.qwp.client.table.value.internal.Json;
import io.qwp.flink.common.FlatRowType;
import io.qwp.flink.common.Variants;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Walkers for the values of Flink's internal maps, arrays and variants. */
final class DataDocuments {
  /** Writes one element of an array, without boxing the common types. */
  private interface Elements {
    void put(ArrayData array, int index, DocumentWriter out);
  }

  private DataDocuments() {}

  static DocumentWalker<Object> of(LogicalType type) {
    if (FlatRowType.isVariant(type)) {
      return (value, out) -> out.putJson(Variants.toJson(value));
    }
    List<LogicalType> parts = type.getChildren();
    JavaDocuments java = JavaDocuments.PLAIN;
    return switch (type.getTypeRoot()) {
      case CHAR, VARCHAR -> (value, out) -> putText((StringData) value, out);
      case DECIMAL -> (value, out) -> out.putDecimal(((DecimalData) value).toBigDecimal());
      case DATE -> (value, out) -> java.walk(LocalDate.ofEpochDay((int) value), out);
      case TIME_WITHOUT_TIME_ZONE -> (value, out) -> java.walk(timeOfDay((int) value), out);
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          (value, out) -> java.walk(((TimestampData) value).toLocalDateTime(), out);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          (value, out) -> out.putInstant(((TimestampData) value).toInstant());
      case ARRAY -> array(elements(parts.get(0)));
      case MAP -> map(keys(parts.get(0)), elements(parts.get(1)));
      case MULTISET -> map(keys(parts.get(0)), elements(new IntType()));
      case ROW, STRUCTURED_TYPE -> row(type);
      default -> java;
    };
  }

  static LocalTime timeOfDay(int millis) {
    return LocalTime.MIDNIGHT.plusNanos(millis * 1_000_000L);
  }

  private static DocumentWalker<Object> array(Elements elements) {
    return (value, out) -> {
      ArrayData array = (ArrayData) value;
      out.beginArray();
      for (int i = 0; i < array.size(); i++) {
        put(elements, array, i, out);
      }
      out.endArray();
    };
  }

  private static DocumentWalker<Object> map(Elements keys, Elements values) {
    return (value, out) -> {
      ArrayData keyArray = ((MapData) value).keyArray();
      ArrayData valueArray = ((MapData) value).valueArray();
      out.beginObject();
      for (int i = 0; i < keyArray.size(); i++) {
        keys.put(keyArray, i, out);
        put(values, valueArray, i, out);
      }
      out.endObject();
    };
  }

  private static DocumentWalker<Object> row(LogicalType type) {
    List<String> names = LogicalTypeChecks.getFieldNames(type);
    List<LogicalType> types = LogicalTypeChecks.getFieldTypes(type);
    List<DocumentWalker<Object>> walkers = types.stream().map(DataDocuments::of).toList();
    RowData.FieldGetter[] getters = new RowData.FieldGetter[types.size()];
    for (int i = 0; i < getters.length; i++) {
      getters[i] = RowData.createFieldGetter(types.get(i).copy(true), i);
    }
    return (value, out) -> {
      out.beginObject();
      for (int i = 0; i < getters.length; i++) {
        out.key(names.get(i));
        put(walkers.get(i), getters[i].getFieldOrNull((RowData) value), out);
      }
      out.endObject();
    };
  }

  private static Elements elements(LogicalType type) {
    return switch (type.getTypeRoot()) {
      case DOUBLE -> (array, i, out) -> out.putDouble(array.getDouble(i));
      case BIGINT -> (array, i, out) -> out.putLong(array.getLong(i));
      case INTEGER -> (array, i, out) -> out.putLong(array.getInt(i));
      case CHAR, VARCHAR -> (array, i, out) -> putText(array.getString(i), out);
      default -> {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type);
        DocumentWalker<Object> walker = of(type);
        yield (array, i, out) -> put(walker, getter.getElementOrNull(array, i), out);
      }
    };
  }

  private static Elements keys(LogicalType type) {
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
    DocumentWalker<Object> walker = of(type);
    boolean isText = type.is(LogicalTypeFamily.CHARACTER_STRING);
    boolean isInteger = type.is(LogicalTypeFamily.INTEGER_NUMERIC);
    return (array, i, out) -> {
      if (!isText || array.isNullAt(i)) {
        Object key = getter.getElementOrNull(array, i);
        out.key(isInteger && key != null ? key.toString() : Json.keyText(key, walker));
        return;
      }
      StringData key = array.getString(i);
      if (key instanceof BinaryStringData text && isOnHeap(text)) {
        out.key(text.getSegments()[0].getArray(), text.getOffset(), text.getSizeInBytes());
      } else {
        out.key(key.toString());
      }
    };
  }

  private static void put(Elements elements, ArrayData array, int index, DocumentWriter out) {
    if (array.isNullAt(index)) {
      out.putNull();
    } else {
      elements.put(array, index, out);
    }
  }

  private static void put(
      DocumentWalker<Object> walker, @Nullable Object value, DocumentWriter out) {
    if (value == null) {
      out.putNull();
    } else {
      walker.walk(value, out);
    }
  }

  private static void putText(StringData value, DocumentWriter out) {
    if (value instanceof BinaryStringData text && isOnHeap(text)) {
      out.putUtf8(text.getSegments()[0].getArray(), text.getOffset(), text.getSizeInBytes());
    } else {
      out.putString(value.toString());
    }
  }

  /** Whether the string is held as UTF-8 in a single heap array. */
  private static boolean isOnHeap(BinaryStringData text) {
    return text.getJavaObject() == null
        && text.getSegments().length == 1
        && !text.getSegments()[0].isOffHeap();
  }
}
