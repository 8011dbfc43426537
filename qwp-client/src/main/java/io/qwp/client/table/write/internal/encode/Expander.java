package io.qwp.client.table.write.internal.encode;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.value.internal.JsonReader;
import io.qwp.client.table.value.internal.JsonWriter;
import io.qwp.client.table.write.internal.encode.ExpandedColumns.Cell;
import io.qwp.client.table.write.internal.spec.ValueKind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/**
 * Puts each key of one field's documents in a column of its own. Objects within the document are
 * expanded too, and arrays are stored as JSON text.
 */
final class Expander implements JsonReader.Listener {
  private static final ColumnType ANY_DECIMAL = ColumnType.decimal(38, 18);
  private static final ColumnType HUGE_INTEGER = ColumnType.decimal(38, 0);
  private static final long MAX_EXACT_DOUBLE = 1L << 53;

  private final ExpandedColumns columns;
  private final ColumnType textType;
  private final KeyNode[] objects = new KeyNode[FlatFields.MAX_DEPTH];
  private final JsonWriter array = new JsonWriter();
  private KeyNode root;

  /** The key whose value comes next. */
  private KeyNode key;

  private int depth;

  /** Greater than zero inside an array, whose elements are written to its JSON text. */
  private int arrayDepth;

  /** New columns for text get {@code textType}. */
  Expander(String field, ColumnType textType, ExpandedColumns columns) {
    this.columns = columns;
    this.textType = textType;
    root = new KeyNode(field);
    key = root;
  }

  /** Starts a document, and returns its listener. */
  Expander begin() {
    if (root.isOvergrown()) {
      root = new KeyNode(root.column);
    }
    key = root;
    depth = 0;
    arrayDepth = 0;
    return this;
  }

  @Override
  public void beginObject() {
    if (arrayDepth > 0) {
      array.beginObject();
      return;
    }
    FlatFields.checkDepth(depth + 1);
    objects[depth++] = key;
    key.beginObject();
  }

  @Override
  public void key(String name) {
    if (arrayDepth > 0) {
      array.key(name);
    } else {
      key = objects[depth - 1].child(name);
    }
  }

  @Override
  public void key(byte[] utf8, int offset, int length) {
    if (arrayDepth > 0) {
      array.key(utf8, offset, length);
    } else {
      key = objects[depth - 1].child(utf8, offset, length);
    }
  }

  @Override
  public void endObject() {
    if (arrayDepth > 0) {
      array.endObject();
    } else {
      depth--;
    }
  }

  @Override
  public void beginArray() {
    if (arrayDepth++ == 0) {
      checkInObject();
      array.begin(depth);
    }
    array.beginArray();
  }

  @Override
  public void endArray() {
    array.endArray();
    if (--arrayDepth == 0) {
      ByteWriter json = array.finish();
      Cell cell = cell(ColumnType.VARCHAR);
      try {
        require(cell.column().type().isText(), "a list");
        cell.appender().putUtf8(json.array(), 0, json.size());
      } catch (IllegalArgumentException e) {
        throw Refusal.of(cell.column(), text(json.array(), 0, json.size()), e);
      }
    }
  }

  @Override
  public void putNull() {
    if (arrayDepth > 0) {
      array.putNull();
      return;
    }
    Cell cell = depth == 0 ? null : existingCell();
    if (cell != null && !cell.column().type().isNullable()) {
      try {
        cell.appender().loseNull();
      } catch (IllegalArgumentException e) {
        throw Refusal.of(cell.column(), "NULL", e);
      }
    }
  }

  @Override
  public void putBoolean(boolean value) {
    if (arrayDepth > 0) {
      array.putBoolean(value);
      return;
    }
    Cell cell = cell(ColumnType.BOOLEAN);
    try {
      require(cell.kind() == ValueKind.BOOLEAN, "a boolean");
      cell.appender().putBoolean(value);
    } catch (IllegalArgumentException e) {
      throw Refusal.of(cell.column(), value, e);
    }
  }

  @Override
  public void putLong(long value) {
    if (arrayDepth > 0) {
      array.putLong(value);
    } else {
      putLong(cell(ColumnType.LONG), value);
    }
  }

  @Override
  public void putFloat(float value) {
    if (arrayDepth > 0) {
      array.putFloat(value);
    } else {
      putDouble(cell(ColumnType.FLOAT), value);
    }
  }

  @Override
  public void putDouble(double value) {
    if (arrayDepth > 0) {
      array.putDouble(value);
    } else {
      putDouble(cell(ColumnType.DOUBLE), value);
    }
  }

  @Override
  public void putDecimal(BigDecimal value) {
    if (arrayDepth > 0) {
      array.putDecimal(value);
    } else {
      putDecimal(cell(ANY_DECIMAL), value);
    }
  }

  /**
   * JSON writers often print 20.0 as 20, so a whole number gets a DOUBLE column if it fits exactly.
   */
  @Override
  public void putWholeNumber(long value) {
    if (arrayDepth > 0) {
      array.putLong(value);
      return;
    }
    boolean exact = value >= -MAX_EXACT_DOUBLE && value <= MAX_EXACT_DOUBLE;
    putLong(cell(exact ? ColumnType.DOUBLE : ColumnType.LONG), value);
  }

  @Override
  public void putNumber(JsonReader number) {
    if (arrayDepth > 0) {
      array.putNumber(number);
    } else if (number.isLong()) {
      putWholeNumber(number.longValue());
    } else if (number.isInteger()) {
      putDecimal(cell(HUGE_INTEGER), number.decimalValue());
    } else {
      Cell cell = cell(ColumnType.DOUBLE);
      if (cell.kind() == ValueKind.FLOATING && !number.isFinerThanDouble()) {
        putDouble(cell, number.doubleValue());
      } else {
        putDecimal(cell, number.decimalValue());
      }
    }
  }

  @Override
  public void putString(String value) {
    if (arrayDepth > 0) {
      array.putString(value);
      return;
    }
    Cell cell = cell(textType);
    try {
      require(takesText(cell), "text");
      cell.appender().putString(value);
    } catch (IllegalArgumentException e) {
      throw Refusal.of(cell.column(), "'" + value + "'", e);
    }
  }

  @Override
  public void putUtf8(byte[] bytes, int offset, int length) {
    if (arrayDepth > 0) {
      array.putUtf8(bytes, offset, length);
      return;
    }
    Cell cell = cell(textType);
    try {
      require(takesText(cell), "text");
      cell.appender().putUtf8(bytes, offset, length);
    } catch (IllegalArgumentException e) {
      throw Refusal.of(cell.column(), "'" + text(bytes, offset, length) + "'", e);
    }
  }

  @Override
  public void putBytes(byte[] bytes) {
    if (arrayDepth > 0) {
      array.putBytes(bytes);
      return;
    }
    Cell cell = cell(ColumnType.BINARY);
    try {
      require(cell.kind() == ValueKind.BINARY, "binary");
      cell.appender().putBytes(bytes, 0, bytes.length);
    } catch (IllegalArgumentException e) {
      throw Refusal.of(cell.column(), bytes.length + " bytes", e);
    }
  }

  @Override
  public void putInstant(Instant value) {
    if (arrayDepth > 0) {
      array.putInstant(value);
      return;
    }
    Cell cell = cell(ColumnType.TIMESTAMP_NS);
    try {
      require(cell.kind() == ValueKind.TIME, "a time");
      cell.appender()
          .putTimestamp(
              value.toEpochMilli(),
              value.get(ChronoField.NANO_OF_SECOND) % TimeAppender.NANOS_PER_MILLI);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw Refusal.of(
          cell.column(),
          value,
          e instanceof IllegalArgumentException unfit ? unfit : Appender.outOfRange());
    }
  }

  @Override
  public void putJson(String json) {
    JsonReader.read(json, this);
  }

  private static void putLong(Cell cell, long value) {
    try {
      require(takesNumbers(cell), "a number");
      cell.appender().putLong(value);
    } catch (IllegalArgumentException e) {
      throw Refusal.of(cell.column(), value, e);
    }
  }

  private static void putDouble(Cell cell, double value) {
    if (cell.kind() != ValueKind.FLOATING && Double.isFinite(value)) {
      putDecimal(cell, BigDecimal.valueOf(value));
      return;
    }
    try {
      require(cell.kind() == ValueKind.FLOATING, "not a finite number");
      cell.appender().putDouble(value);
    } catch (IllegalArgumentException e) {
      throw Refusal.of(cell.column(), value, e);
    }
  }

  private static void putDecimal(Cell cell, BigDecimal value) {
    try {
      require(takesNumbers(cell), "a number");
      if (cell.kind() == ValueKind.INTEGER) {
        cell.appender().putLong(value.longValueExact());
      } else {
        cell.appender().putDecimal(value);
      }
    } catch (ArithmeticException e) {
      throw Refusal.of(
          cell.column(), value, new IllegalArgumentException("it is not an integer in range"));
    } catch (IllegalArgumentException e) {
      throw Refusal.of(cell.column(), value, e);
    }
  }

  private static boolean takesNumbers(Cell cell) {
    return cell.kind().isNumber() || cell.kind() == ValueKind.TIME;
  }

  private static boolean takesText(Cell cell) {
    return cell.kind() == ValueKind.TEXT
        || cell.kind() == ValueKind.TIME
        || cell.kind() == ValueKind.DECIMAL;
  }

  private static void require(boolean fits, String value) {
    if (!fits) {
      throw new IllegalArgumentException("it is " + value);
    }
  }

  /** The current key's column, which is created with this type if the table lacks it. */
  private Cell cell(ColumnType newType) {
    checkInObject();
    Cell cell = existingCell();
    if (cell == null) {
      cell = columns.propose(key.column, newType);
    }
    if (cell.appender().buffer.isSet()) {
      throw new Refusal("two keys go to the one column '%s'".formatted(cell.column().name()));
    }
    return cell;
  }

  private @Nullable Cell existingCell() {
    if (key.cell == null) {
      key.cell = columns.find(key.column);
    }
    return key.cell;
  }

  private void checkInObject() {
    if (depth == 0) {
      throw new IllegalArgumentException("it is not an object, and so has no keys");
    }
  }

  private static String text(byte[] utf8, int offset, int length) {
    return new String(utf8, offset, length, StandardCharsets.UTF_8);
  }
}
