package io.qwp.client.table.write.internal.spec;

import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.ColumnType.Kind;

/** The form in which a field's values arrive, and the columns that can hold them. */
public enum ValueKind {
  BOOLEAN,
  INTEGER,
  FLOATING,
  DECIMAL,
  TEXT,
  BINARY,
  TIME,
  ARRAY,
  NONE;

  public static ValueKind of(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOLEAN;
      case BYTE, SHORT, INT, LONG -> INTEGER;
      case FLOAT, DOUBLE -> FLOATING;
      case DECIMAL -> DECIMAL;
      case CHAR, STRING, VARCHAR, SYMBOL, UUID, LONG256, IPV4, GEOHASH -> TEXT;
      case BINARY -> BINARY;
      case DATE, TIMESTAMP, TIMESTAMP_NS -> TIME;
      case DOUBLE_ARRAY -> ARRAY;
      case OTHER -> NONE;
    };
  }

  public boolean isNumber() {
    return this == INTEGER || this == FLOATING || this == DECIMAL;
  }

  /**
   * Whether the column accepts fields of this type. Individual values may still be too large or too
   * precise.
   */
  public static boolean fits(ColumnType field, ColumnType column) {
    ValueKind target = of(column);
    return switch (of(field)) {
      case INTEGER -> target == INTEGER || target == FLOATING || target == DECIMAL;
      case FLOATING -> field.equals(column) || column.kind() == Kind.DOUBLE;
      case TEXT -> target == TEXT || target == DECIMAL || (target == TIME && field.isText());
      case ARRAY -> field.equals(column);
      case NONE -> false;
      case BOOLEAN, DECIMAL, BINARY, TIME -> target == of(field);
    };
  }

  /** Whether the column takes such a field by rounding nearly every value. */
  public static boolean fitsRounded(ColumnType field, ColumnType column) {
    return of(column) == FLOATING && (of(field) == FLOATING || of(field) == DECIMAL);
  }
}
