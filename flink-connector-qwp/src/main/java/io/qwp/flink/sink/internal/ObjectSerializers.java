package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.RowSerializer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataTypeQueryable;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/**
 * Finds the serializer for a stream's type, or throws IllegalArgumentException if there is none.
 */
@Internal
public final class ObjectSerializers {
  private ObjectSerializers() {}

  public static <T> RowSerializer<T> ofClass(Class<T> type) {
    if (Row.class.isAssignableFrom(type) || RowData.class.isAssignableFrom(type)) {
      throw new IllegalArgumentException(
          "The fields of this %s are not known. Declare them with Types.ROW_NAMED, or use setRowType."
              .formatted(type.getSimpleName()));
    }
    return ObjectSerializer.of(type);
  }

  @SuppressWarnings("unchecked") // Each branch has checked the class of the elements.
  public static <T> RowSerializer<T> ofType(TypeInformation<T> type) {
    if (type instanceof RowTypeInfo row) {
      return (RowSerializer<T>) ObjectSerializer.of(row);
    }
    if (type instanceof DataTypeQueryable table
        && table.getDataType().getLogicalType() instanceof RowType rowType) {
      if (type.getTypeClass() == RowData.class) {
        return (RowSerializer<T>) new RowDataSerializer(rowType);
      }
      if (type.getTypeClass() == Row.class) {
        return (RowSerializer<T>) new TableRowSerializer(table.getDataType());
      }
    }
    return ofClass(type.getTypeClass());
  }
}
