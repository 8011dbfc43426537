package io.qwp.flink.sink.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.flink.common.FlinkTypes;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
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
  private final BinaryFields binary = new BinaryFields();
  private final ArrayFlattener arrays = new ArrayFlattener();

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
    for (int i = 0; i < types.length; i++) {
      if (!row.isNullAt(i)) {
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
      case CHAR, VARCHAR -> binary.putString(row, i, out);
      case BINARY, VARBINARY -> binary.putBytes(row, i, out);
      case DECIMAL -> putDecimal(row, i, out);
      case DATE -> out.putTimestamp(i, row.getInt(i) * MILLIS_PER_DAY, 0);
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> putTimestamp(row, i, out);
      case ARRAY -> arrays.put(row.getArray(i), precisions[i], i, out);
      default -> throw new IllegalStateException("No column holds " + types[i]);
    }
  }

  private void putDecimal(RowData row, int i, RowWriter out) {
    if (DecimalData.isCompact(precisions[i]) && BinaryFields.isFlat(row)) {
      out.putUnscaledDecimal(i, row.getLong(i));
      return;
    }
    DecimalData value = row.getDecimal(i, precisions[i], scales[i]);
    if (value.isCompact() && value.scale() == scales[i]) {
      out.putUnscaledDecimal(i, value.toUnscaledLong());
    } else {
      out.putDecimal(i, value.toBigDecimal());
    }
  }

  private void putTimestamp(RowData row, int i, RowWriter out) {
    int precision = precisions[i];
    long millis;
    int nanos;
    if (!BinaryFields.isFlat(row)) {
      TimestampData value = row.getTimestamp(i, precision);
      millis = value.getMillisecond();
      nanos = value.getNanoOfMillisecond();
    } else if (TimestampData.isCompact(precision)) {
      millis = row.getLong(i);
      nanos = 0;
    } else {
      millis = BinaryFields.timestampMillis(row, i);
      nanos = (int) row.getLong(i);
    }
    // Flink lets a value carry more digits than its type has. They are no part of the value.
    out.putTimestamp(i, millis, precision > MICROSECOND_PRECISION ? nanos : nanos - nanos % 1000);
  }
}
