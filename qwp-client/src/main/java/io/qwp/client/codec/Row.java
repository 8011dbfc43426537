package io.qwp.client.codec;

import io.qwp.client.internal.columns.ColumnNames;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One row of a batch. Columns count from 0, or go by name in any letter case. A cell is decoded
 * when it is asked for, by the {@link ColumnView} getter of the same name, whose rules for types
 * and NULL apply.
 */
public final class Row {
  private final ColumnNames names;
  private final ColumnView[] views;
  private int index;

  Row(ColumnNames names, ColumnView[] views, int index) {
    this.names = names;
    this.views = views;
    this.index = index;
  }

  void moveTo(int index) {
    this.index = index;
  }

  /** The row's place in its batch. */
  public int index() {
    return index;
  }

  public int columnCount() {
    return views.length;
  }

  public boolean isNull(int column) {
    return views[column].isNull(index);
  }

  public boolean isNull(String column) {
    return isNull(names.indexOf(column));
  }

  public boolean getBoolean(int column) {
    return views[column].getBoolean(index);
  }

  public boolean getBoolean(String column) {
    return getBoolean(names.indexOf(column));
  }

  public byte getByte(int column) {
    return views[column].getByte(index);
  }

  public byte getByte(String column) {
    return getByte(names.indexOf(column));
  }

  public short getShort(int column) {
    return views[column].getShort(index);
  }

  public short getShort(String column) {
    return getShort(names.indexOf(column));
  }

  public char getChar(int column) {
    return views[column].getChar(index);
  }

  public char getChar(String column) {
    return getChar(names.indexOf(column));
  }

  public int getInt(int column) {
    return views[column].getInt(index);
  }

  public int getInt(String column) {
    return getInt(names.indexOf(column));
  }

  public long getLong(int column) {
    return views[column].getLong(index);
  }

  public long getLong(String column) {
    return getLong(names.indexOf(column));
  }

  public float getFloat(int column) {
    return views[column].getFloat(index);
  }

  public float getFloat(String column) {
    return getFloat(names.indexOf(column));
  }

  public double getDouble(int column) {
    return views[column].getDouble(index);
  }

  public double getDouble(String column) {
    return getDouble(names.indexOf(column));
  }

  public @Nullable String getString(int column) {
    return views[column].getString(index);
  }

  public @Nullable String getString(String column) {
    return getString(names.indexOf(column));
  }

  public byte @Nullable [] getBytes(int column) {
    return views[column].getBytes(index);
  }

  public byte @Nullable [] getBytes(String column) {
    return getBytes(names.indexOf(column));
  }

  public @Nullable Instant getInstant(int column) {
    return views[column].getInstant(index);
  }

  public @Nullable Instant getInstant(String column) {
    return getInstant(names.indexOf(column));
  }

  public @Nullable BigDecimal getDecimal(int column) {
    return views[column].getDecimal(index);
  }

  public @Nullable BigDecimal getDecimal(String column) {
    return getDecimal(names.indexOf(column));
  }

  public @Nullable UUID getUuid(int column) {
    return views[column].getUuid(index);
  }

  public @Nullable UUID getUuid(String column) {
    return getUuid(names.indexOf(column));
  }

  public @Nullable Long256 getLong256(int column) {
    return views[column].getLong256(index);
  }

  public @Nullable Long256 getLong256(String column) {
    return getLong256(names.indexOf(column));
  }

  public @Nullable GeoHash getGeoHash(int column) {
    return views[column].getGeoHash(index);
  }

  public @Nullable GeoHash getGeoHash(String column) {
    return getGeoHash(names.indexOf(column));
  }

  public @Nullable DoubleArray getDoubleArray(int column) {
    return views[column].getDoubleArray(index);
  }

  public @Nullable DoubleArray getDoubleArray(String column) {
    return getDoubleArray(names.indexOf(column));
  }

  public @Nullable Object getObject(int column) {
    return views[column].getObject(index);
  }

  public @Nullable Object getObject(String column) {
    return getObject(names.indexOf(column));
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (ColumnView view : views) {
      text.add(view.name() + "=" + view.getObject(index));
    }
    return text.toString();
  }
}
