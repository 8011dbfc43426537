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
 * One row of a query result. Columns are addressed by index, from 0, or by name, ignoring case.
 *
 * <p>Each value is decoded on request by the {@link ColumnView} getter of the same name. A getter
 * throws {@link IllegalArgumentException} for an unknown name, or for a column whose type it cannot
 * read without loss.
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

  /** Returns the row's index in its batch. */
  public int index() {
    return index;
  }

  /** Returns the number of columns in the result. */
  public int columnCount() {
    return views.length;
  }

  /** Returns whether the value is NULL. Check this before calling a getter of a primitive. */
  public boolean isNull(int column) {
    return views[column].isNull(index);
  }

  /** Returns whether the value in the column of this name is NULL. */
  public boolean isNull(String column) {
    return isNull(names.indexOf(column));
  }

  /** Reads a BOOLEAN. Throws {@link IllegalStateException} if it is NULL. */
  public boolean getBoolean(int column) {
    return views[column].getBoolean(index);
  }

  /** Reads the column of this name as {@link #getBoolean(int)} does. */
  public boolean getBoolean(String column) {
    return getBoolean(names.indexOf(column));
  }

  /** Reads a BYTE. Throws {@link IllegalStateException} if it is NULL. */
  public byte getByte(int column) {
    return views[column].getByte(index);
  }

  /** Reads the column of this name as {@link #getByte(int)} does. */
  public byte getByte(String column) {
    return getByte(names.indexOf(column));
  }

  /** Reads a SHORT or BYTE. Throws {@link IllegalStateException} if it is NULL. */
  public short getShort(int column) {
    return views[column].getShort(index);
  }

  /** Reads the column of this name as {@link #getShort(int)} does. */
  public short getShort(String column) {
    return getShort(names.indexOf(column));
  }

  /** Reads a CHAR. Throws {@link IllegalStateException} if it is NULL. */
  public char getChar(int column) {
    return views[column].getChar(index);
  }

  /** Reads the column of this name as {@link #getChar(int)} does. */
  public char getChar(String column) {
    return getChar(names.indexOf(column));
  }

  /**
   * Reads an INT, SHORT or BYTE, or an IPv4 address with its first octet as the top byte. Throws
   * {@link IllegalStateException} if it is NULL.
   */
  public int getInt(int column) {
    return views[column].getInt(index);
  }

  /** Reads the column of this name as {@link #getInt(int)} does. */
  public int getInt(String column) {
    return getInt(names.indexOf(column));
  }

  /**
   * Reads any integer, or a DATE or timestamp as a count of the type's unit since 1970. Throws
   * {@link IllegalStateException} if it is NULL.
   */
  public long getLong(int column) {
    return views[column].getLong(index);
  }

  /** Reads the column of this name as {@link #getLong(int)} does. */
  public long getLong(String column) {
    return getLong(names.indexOf(column));
  }

  /** Reads a FLOAT. Throws {@link IllegalStateException} if it is NULL. */
  public float getFloat(int column) {
    return views[column].getFloat(index);
  }

  /** Reads the column of this name as {@link #getFloat(int)} does. */
  public float getFloat(String column) {
    return getFloat(names.indexOf(column));
  }

  /**
   * Reads a DOUBLE, a FLOAT, or an integer of up to 32 bits. Throws {@link IllegalStateException}
   * if it is NULL.
   */
  public double getDouble(int column) {
    return views[column].getDouble(index);
  }

  /** Reads the column of this name as {@link #getDouble(int)} does. */
  public double getDouble(String column) {
    return getDouble(names.indexOf(column));
  }

  /**
   * Reads a VARCHAR, SYMBOL or CHAR, or the text form of a UUID, LONG256, GEOHASH or IPv4. Returns
   * null if it is NULL.
   */
  public @Nullable String getString(int column) {
    return views[column].getString(index);
  }

  /** Reads the column of this name as {@link #getString(int)} does. */
  public @Nullable String getString(String column) {
    return getString(names.indexOf(column));
  }

  /**
   * Reads a copy of a BINARY, or of the UTF-8 of a VARCHAR or SYMBOL. Returns null if it is NULL.
   */
  public byte @Nullable [] getBytes(int column) {
    return views[column].getBytes(index);
  }

  /** Reads the column of this name as {@link #getBytes(int)} does. */
  public byte @Nullable [] getBytes(String column) {
    return getBytes(names.indexOf(column));
  }

  /** Reads a DATE, TIMESTAMP or TIMESTAMP_NS. Returns null if it is NULL. */
  public @Nullable Instant getInstant(int column) {
    return views[column].getInstant(index);
  }

  /** Reads the column of this name as {@link #getInstant(int)} does. */
  public @Nullable Instant getInstant(String column) {
    return getInstant(names.indexOf(column));
  }

  /** Reads any decimal or integer. Returns null if it is NULL. */
  public @Nullable BigDecimal getDecimal(int column) {
    return views[column].getDecimal(index);
  }

  /** Reads the column of this name as {@link #getDecimal(int)} does. */
  public @Nullable BigDecimal getDecimal(String column) {
    return getDecimal(names.indexOf(column));
  }

  /** Reads a UUID. Returns null if it is NULL. */
  public @Nullable UUID getUuid(int column) {
    return views[column].getUuid(index);
  }

  /** Reads the column of this name as {@link #getUuid(int)} does. */
  public @Nullable UUID getUuid(String column) {
    return getUuid(names.indexOf(column));
  }

  /** Reads a LONG256. Returns null if it is NULL. */
  public @Nullable Long256 getLong256(int column) {
    return views[column].getLong256(index);
  }

  /** Reads the column of this name as {@link #getLong256(int)} does. */
  public @Nullable Long256 getLong256(String column) {
    return getLong256(names.indexOf(column));
  }

  /** Reads a GEOHASH. Returns null if it is NULL. */
  public @Nullable GeoHash getGeoHash(int column) {
    return views[column].getGeoHash(index);
  }

  /** Reads the column of this name as {@link #getGeoHash(int)} does. */
  public @Nullable GeoHash getGeoHash(String column) {
    return getGeoHash(names.indexOf(column));
  }

  /** Reads a copy of a DOUBLE array. Returns null if it is NULL. */
  public @Nullable DoubleArray getDoubleArray(int column) {
    return views[column].getDoubleArray(index);
  }

  /** Reads the column of this name as {@link #getDoubleArray(int)} does. */
  public @Nullable DoubleArray getDoubleArray(String column) {
    return getDoubleArray(names.indexOf(column));
  }

  /**
   * Reads a value of any type as its usual Java object, which stays valid after the batch is
   * released. Returns null if it is NULL.
   */
  public @Nullable Object getObject(int column) {
    return views[column].getObject(index);
  }

  /** Reads the column of this name as {@link #getObject(int)} does. */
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
