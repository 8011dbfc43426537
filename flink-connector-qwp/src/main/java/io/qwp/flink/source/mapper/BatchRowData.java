package io.qwp.flink.source.mapper;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultBatch;
import java.util.Objects;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.types.RowKind;

/**
 * One reusable row over the column views of a batch. Flink's own {@code ColumnarRowData} would make
 * a new string for every symbol that it hands out.
 */
final class BatchRowData extends RowDataBase {
  private final Field[] fields;
  private final int[] positions;
  private final ColumnView[] views;
  private final Strings strings = new Strings();
  private RowKind kind = RowKind.INSERT;
  private int row;

  /** Each field reads the column at its position in the batch. */
  BatchRowData(Field[] fields, int[] positions) {
    this.positions = positions;
    this.fields = fields;
    this.views = new ColumnView[fields.length];
  }

  void show(ResultBatch batch) {
    for (int i = 0; i < fields.length; i++) {
      if (views[i] != batch.column(positions[i])) {
        views[i] = batch.column(positions[i]);
        fields[i].checkNulls(views[i]);
      }
    }
  }

  RowData at(int index) {
    row = index;
    kind = RowKind.INSERT;
    return this;
  }

  @Override
  public int getArity() {
    return fields.length;
  }

  @Override
  public RowKind getRowKind() {
    return kind;
  }

  @Override
  public void setRowKind(RowKind kind) {
    this.kind = kind;
  }

  @Override
  public boolean isNullAt(int pos) {
    return views[pos].isNull(row);
  }

  @Override
  public boolean getBoolean(int pos) {
    return views[pos].getBoolean(row);
  }

  @Override
  public byte getByte(int pos) {
    return (byte) fields[pos].readInteger(views[pos], row, Byte.SIZE);
  }

  @Override
  public short getShort(int pos) {
    return (short) fields[pos].readInteger(views[pos], row, Short.SIZE);
  }

  @Override
  public int getInt(int pos) {
    return (int) fields[pos].readInteger(views[pos], row, Integer.SIZE);
  }

  @Override
  public long getLong(int pos) {
    return fields[pos].readLong(views[pos], row);
  }

  @Override
  public float getFloat(int pos) {
    return fields[pos].readFloat(views[pos], row);
  }

  @Override
  public double getDouble(int pos) {
    return fields[pos].readDouble(views[pos], row);
  }

  @Override
  public StringData getString(int pos) {
    return strings.read(views[pos], row);
  }

  @Override
  public DecimalData getDecimal(int pos, int precision, int scale) {
    return fields[pos].readDecimal(views[pos], row, precision, scale);
  }

  @Override
  public TimestampData getTimestamp(int pos, int precision) {
    return fields[pos].readTimestamp(views[pos], row);
  }

  @Override
  public byte[] getBinary(int pos) {
    return Objects.requireNonNull(views[pos].getBytes(row));
  }

  @Override
  public ArrayData getArray(int pos) {
    return fields[pos].readArray(views[pos], row);
  }

  @Override
  public <T> RawValueData<T> getRawValue(int pos) {
    throw new UnsupportedOperationException("QuestDB has no RAW");
  }

  @Override
  public MapData getMap(int pos) {
    throw new UnsupportedOperationException("QuestDB has no MAP");
  }

  @Override
  public RowData getRow(int pos, int numFields) {
    throw new UnsupportedOperationException("QuestDB has no ROW");
  }
}
