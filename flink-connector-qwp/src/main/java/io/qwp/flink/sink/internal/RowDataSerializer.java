package io.qwp.flink.sink.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.flink.common.FlinkTypes;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Puts the leading fields of Flink's internal rows. A TIMESTAMP without a zone is stored as if it
 * were in UTC, so no value depends on the JVM's or the session's time zone.
 */
@Internal
public final class RowDataSerializer implements RowSerializer<RowData> {
  private static final long serialVersionUID = 1L;
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final int MICROSECOND_PRECISION = 6;

  private final List<Column> fields;
  private final LogicalTypeRoot[] types;

  /** Of a decimal or a timestamp; for an array, its dimensions. */
  private final int[] precisions;

  private final int[] scales;
  private final ArrayFlattener arrays = new ArrayFlattener();
  private byte[] scratch = new byte[0];

  /** Throws {@link IllegalArgumentException} naming a column that QuestDB cannot hold. */
  public RowDataSerializer(RowType rowType) {
    fields = rowType.getFields().stream().map(RowDataSerializer::column).toList();
    types = new LogicalTypeRoot[fields.size()];
    precisions = new int[fields.size()];
    scales = new int[fields.size()];
    for (int i = 0; i < types.length; i++) {
      LogicalType type = rowType.getTypeAt(i);
      ColumnType column = fields.get(i).type();
      types[i] = type.getTypeRoot();
      precisions[i] =
          column.isTimestamp()
              ? LogicalTypeChecks.getPrecision(type)
              : column.precision() + column.dimensions();
      scales[i] = column.scale();
    }
  }

  private static Column column(RowType.RowField field) {
    return new Column(
        field.getName(),
        FlinkTypes.toQuestDb(field.getType())
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        ("Column '%s' is %s, which QuestDB cannot hold. Cast it to STRING or a"
                                + " number, or leave it out. The only arrays are those of DOUBLE.")
                            .formatted(field.getName(), field.getType().asSummaryString()))));
  }

  @Override
  public List<Column> fields() {
    return fields;
  }

  @Override
  public void serialize(RowData row, RowWriter out) {
    if (BinaryRows.isFlat(row)) {
      serializeFlat((BinaryRowData) row, out);
      return;
    }
    for (int i = 0; i < types.length; i++) {
      if (row.isNullAt(i)) {
        continue;
      }
      // The commonest types are spared a call and a jump table, neither of which is inlined.
      LogicalTypeRoot type = types[i];
      if (type == LogicalTypeRoot.VARCHAR) {
        putString(row.getString(i), i, out);
      } else if (type == LogicalTypeRoot.BIGINT) {
        out.putLong(i, row.getLong(i));
      } else if (type == LogicalTypeRoot.DOUBLE) {
        out.putDouble(i, row.getDouble(i));
      } else {
        put(row, i, out);
      }
    }
  }

  private void put(RowData row, int i, RowWriter out) {
    switch (types[i]) {
      case BOOLEAN -> out.putBoolean(i, row.getBoolean(i));
      case TINYINT -> out.putLong(i, row.getByte(i));
      case SMALLINT -> out.putLong(i, row.getShort(i));
      case INTEGER -> out.putLong(i, row.getInt(i));
      case BIGINT -> out.putLong(i, row.getLong(i));
      case FLOAT -> out.putDouble(i, row.getFloat(i));
      case DOUBLE -> out.putDouble(i, row.getDouble(i));
      case CHAR, VARCHAR -> putString(row.getString(i), i, out);
      case BINARY, VARBINARY -> {
        byte[] bytes = row.getBinary(i);
        out.putBytes(i, bytes, 0, bytes.length);
      }
      case DECIMAL -> putDecimal(row.getDecimal(i, precisions[i], scales[i]), i, out);
      case DATE -> out.putTimestamp(i, row.getInt(i) * MILLIS_PER_DAY, 0);
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
        TimestampData time = row.getTimestamp(i, precisions[i]);
        putTimestamp(time.getMillisecond(), time.getNanoOfMillisecond(), i, out);
      }
      case ARRAY -> arrays.put(row.getArray(i), precisions[i], i, out);
      default -> throw new IllegalStateException("No column holds " + types[i]);
    }
  }

  /** Reads the commonest types, and those whose getters allocate, from the row's memory. */
  private void serializeFlat(BinaryRowData row, RowWriter out) {
    MemorySegment memory = row.getSegments()[0];
    int rowStart = row.getOffset();
    int at = BinaryRows.firstSlot(row);
    for (int i = 0; i < types.length; i++, at += Long.BYTES) {
      if (BinaryRows.isNull(memory, rowStart, i)) {
        continue;
      }
      long slot = memory.getLong(at);
      switch (types[i]) {
        case BIGINT -> out.putLong(i, slot);
        case DOUBLE -> out.putDouble(i, Double.longBitsToDouble(slot));
        case CHAR, VARCHAR ->
            putUtf8(memory, BinaryRows.start(slot, rowStart, at), BinaryRows.length(slot), i, out);
        case BINARY, VARBINARY -> {
          int length = BinaryRows.length(slot);
          out.putBytes(i, copy(memory, BinaryRows.start(slot, rowStart, at), length), 0, length);
        }
        case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
          if (TimestampData.isCompact(precisions[i])) {
            out.putTimestamp(i, slot, 0);
          } else {
            putTimestamp(memory.getLong(BinaryRows.start(slot, rowStart, at)), (int) slot, i, out);
          }
        }
        default -> {
          if (types[i] == LogicalTypeRoot.DECIMAL && DecimalData.isCompact(precisions[i])) {
            out.putUnscaledDecimal(i, slot);
          } else {
            put(row, i, out);
          }
        }
      }
    }
  }

  private void putString(StringData value, int i, RowWriter out) {
    if (value instanceof BinaryStringData string && string.getJavaObject() != null) {
      out.putString(i, string.getJavaObject());
    } else if (value instanceof BinaryStringData string && string.getSegments().length == 1) {
      putUtf8(string.getSegments()[0], string.getOffset(), string.getSizeInBytes(), i, out);
    } else {
      byte[] bytes = value.toBytes();
      out.putUtf8(i, bytes, 0, bytes.length);
    }
  }

  private void putUtf8(MemorySegment memory, int start, int length, int i, RowWriter out) {
    if (memory.isOffHeap()) {
      out.putUtf8(i, copy(memory, start, length), 0, length);
    } else {
      out.putUtf8(i, memory.getArray(), start, length);
    }
  }

  private byte[] copy(MemorySegment memory, int start, int length) {
    if (scratch.length < length) {
      scratch = new byte[Math.max(length, 2 * scratch.length)];
    }
    memory.get(start, scratch, 0, length);
    return scratch;
  }

  private void putDecimal(DecimalData value, int i, RowWriter out) {
    if (value.isCompact() && value.scale() == scales[i]) {
      out.putUnscaledDecimal(i, value.toUnscaledLong());
    } else {
      out.putDecimal(i, value.toBigDecimal());
    }
  }

  /** Flink lets a value carry more digits than its type has. They are no part of the value. */
  private void putTimestamp(long millis, int nanos, int i, RowWriter out) {
    out.putTimestamp(
        i, millis, precisions[i] > MICROSECOND_PRECISION ? nanos : nanos - nanos % 1000);
  }
}
