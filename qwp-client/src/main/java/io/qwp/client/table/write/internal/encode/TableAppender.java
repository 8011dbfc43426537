package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.ColumnBuffer;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.value.internal.DocumentWalker;
import io.qwp.client.table.value.internal.FlatField;
import io.qwp.client.table.value.internal.JsonReader;
import io.qwp.client.table.value.internal.JsonWriter;
import io.qwp.client.table.value.internal.NestedRow;
import io.qwp.client.table.value.internal.TimeParser;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.RowShape;
import io.qwp.client.table.write.internal.spec.TimeChoice;
import io.qwp.client.table.write.internal.spec.ValueKind;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.TargetTable;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Appends rows to the buffer of one table, through an appender for each field. A value that does
 * not fit is a {@link Refusal}, after which the row must be cancelled.
 */
public final class TableAppender implements RowWriter {
  private final List<Column> fields;
  private final Losses losses;
  private final TableBuffer buffer;

  /** Null for a field that has no column, as it is omitted or expanded. */
  private final Appender[] appenders;

  private final Expander[] expanders;
  private final ExpandedColumns expanded;
  private final Appender clock;
  private final @Nullable ColumnBuffer rowIds;
  private final int timestampField;

  /** The fields whose columns have no NULL. */
  private final int[] requiredFields;

  private final OpenRowStamps stamps;

  /**
   * If the dedup keys lack the row id, rows with the same generated time would replace each other.
   */
  private final boolean needsOwnTime;

  private final boolean constantTime;
  private final boolean collapses;

  private TargetTable target;

  private @Nullable JsonWriter json;
  private boolean openRowIsDeleted;
  private long keptBytes;

  TableAppender(
      TargetTable target,
      WriteSpec<?> spec,
      SymbolInterner symbols,
      OpenRowStamps stamps,
      Losses losses) {
    this.target = target;
    this.stamps = stamps;
    fields = spec.shape().fields();
    this.losses = losses;
    buffer = new TableBuffer(target.name(), symbols);
    timestampField = target.timestampField();
    appenders = new Appender[fields.size()];
    target
        .columnOfField()
        .forEach((field, column) -> appenders[field] = appender(spec, field, column));
    RowShape shape = spec.shape();
    expanded = new ExpandedColumns(target, spec, buffer, losses);
    expanders = new Expander[fields.size()];
    for (int field : shape.expansions().fields()) {
      Column column = shape.newColumns().get(field);
      expanders[field] = new Expander(column.name(), column.type(), expanded);
    }
    if (timestampField >= 0 && timestampField == shape.expandedTimestampField()) {
      Column key = new Column(fields.get(timestampField).name(), target.timestamp().type());
      expanded.bindTimestamp(key, appenders[timestampField]);
    }
    constantTime = target.holdsCurrentState();
    collapses = constantTime && !shape.keyFields().isEmpty();
    requiredFields =
        target.columnOfField().entrySet().stream()
            .filter(
                entry -> entry.getKey() == timestampField || !entry.getValue().type().isNullable())
            .mapToInt(entry -> entry.getKey())
            .filter(field -> shape.flatFields().get(field).form() != FlatField.Form.NULL_MARKER)
            .toArray();
    clock = new TimeAppender(slot(ColumnType.TIMESTAMP, target.timestamp(), true));
    String rowIdColumn = target.rowIdColumn();
    rowIds = rowIdColumn == null ? null : buffer.column(rowIdColumn, QwpType.LONG);
    needsOwnTime = !target.stampsIdentity();
  }

  private Appender appender(WriteSpec<?> spec, int index, Column column) {
    FlatField field = spec.shape().flatFields().get(index);
    TimeChoice time = spec.shape().time();
    Appender.Slot slot = slot(field.type(), column, index == timestampField);
    if (ValueKind.of(column.type()) == ValueKind.TIME
        && ValueKind.of(field.type()) != ValueKind.TIME) {
      return new ParsedTimeAppender(
          slot, spec, index == timestampField ? time.unit() : null, false);
    }
    // Without a configured zone, a local time in an ordinary column is stored as if it were
    // UTC.
    boolean shifts = time.zone() != null && !TimeParser.isUtc(time.zone());
    return field.form() == FlatField.Form.LOCAL_TIME && shifts
        ? new ParsedTimeAppender(slot, spec, null, true)
        : Appender.of(slot);
  }

  private Appender.Slot slot(ColumnType field, Column column, boolean designated) {
    String name = designated ? TableBuffer.DESIGNATED_TIMESTAMP : column.name();
    return Appender.Slot.in(buffer, name, field, column.type(), losses);
  }

  TargetTable target() {
    return target;
  }

  public TableBuffer buffer() {
    return buffer;
  }

  /** Whether a row replaces the staged ones of the same key. */
  boolean collapses() {
    return collapses;
  }

  /** Whether the open row has keys for which the table has no column. It cannot be kept then. */
  boolean lacksColumns() {
    return expanded.areMissing();
  }

  List<Column> missingColumns() {
    return expanded.missing();
  }

  /** About how many bytes the open row has for the missing columns. */
  long bytesWithoutColumns() {
    return expanded.missingBytes();
  }

  Refusal tooManyColumns() {
    return expanded.tooMany(missingColumns().get(0).name());
  }

  /** Records the table's current columns. */
  void learn(List<Column> columns) {
    expanded.learn(columns);
    target = target.withColumns(columns);
  }

  /** Whether expanded keys have been written to further columns since the last call. */
  boolean takeColumnsChanged() {
    List<String> written = expanded.takeNewlyWritten();
    if (written.isEmpty()) {
      return false;
    }
    target = target.writing(written);
    return true;
  }

  /** Checks the open row's NULLs, and adds a row id and a timestamp if it has none. */
  void complete() {
    boolean needsClock = timestampField < 0;
    for (int field : requiredFields) {
      if (!appenders[field].buffer.isSet() && (field == timestampField || !openRowIsDeleted)) {
        if (field == timestampField && needsOwnTime) {
          throw refusal(
              field, "NULL", new IllegalArgumentException("it is part of the table's dedup keys"));
        }
        try {
          appenders[field].loseNull();
        } catch (IllegalArgumentException e) {
          throw refusal(field, "NULL", e);
        }
        needsClock |= field == timestampField;
      }
    }
    if (constantTime) {
      clock.putTimestamp(0, 0);
    } else if (needsClock) {
      putClock(stamps.rowMicros());
    }
    if (rowIds != null) {
      // The first value for a column wins, so an id that the row supplied is kept.
      rowIds.appendLong(stamps.id());
    }
  }

  /** Beam passes the element's event time here, so the value needs a range check. */
  private void putClock(long micros) {
    try {
      clock.putTimestamp(Math.floorDiv(micros, 1000), Math.floorMod(micros, 1000) * 1000);
    } catch (IllegalArgumentException e) {
      throw Refusal.of(target.timestamp(), Instant.EPOCH.plus(micros, ChronoUnit.MICROS), e);
    }
  }

  /** Ends the open row, and returns by how many bytes the buffer has grown with it. */
  public long keepRow() {
    buffer.commitRow();
    openRowIsDeleted = false;
    losses.keepRow();
    long before = keptBytes;
    return measure() - before;
  }

  /** The size of the rows that are kept. */
  long measure() {
    keptBytes = buffer.size();
    return keptBytes;
  }

  void clear() {
    buffer.clear();
    keptBytes = 0;
  }

  void cancelRow() {
    buffer.cancelRow();
    openRowIsDeleted = false;
    losses.cancelRow();
    expanded.cancelRow();
  }

  @Override
  public void putBoolean(int field, boolean value) {
    appenders[field].putBoolean(value);
  }

  @Override
  public void putLong(int field, long value) {
    try {
      appenders[field].putLong(value);
    } catch (IllegalArgumentException e) {
      throw refusal(field, value, e);
    }
  }

  @Override
  public void putDouble(int field, double value) {
    try {
      appenders[field].putDouble(value);
    } catch (IllegalArgumentException e) {
      throw refusal(field, value, e);
    }
  }

  @Override
  public void putString(int field, String value) {
    try {
      if (appenders[field] != null) {
        appenders[field].putString(value);
      } else {
        JsonReader.read(value, expanders[field].begin());
      }
    } catch (IllegalArgumentException e) {
      throw refusal(field, "'" + value + "'", e);
    }
  }

  @Override
  public void putUtf8(int field, byte[] bytes, int offset, int length) {
    try {
      if (appenders[field] != null) {
        appenders[field].putUtf8(bytes, offset, length);
      } else {
        JsonReader.read(bytes, offset, length, expanders[field].begin());
      }
    } catch (IllegalArgumentException e) {
      throw refusal(
          field, "'" + new String(bytes, offset, length, StandardCharsets.UTF_8) + "'", e);
    }
  }

  @Override
  public void putBytes(int field, byte[] bytes, int offset, int length) {
    try {
      appenders[field].putBytes(bytes, offset, length);
    } catch (IllegalArgumentException e) {
      throw refusal(field, length + " bytes", e);
    }
  }

  @Override
  public void putDecimal(int field, BigDecimal value) {
    try {
      appenders[field].putDecimal(value);
    } catch (IllegalArgumentException e) {
      throw refusal(field, value, e);
    }
  }

  @Override
  public void putUnscaledDecimal(int field, long unscaled) {
    try {
      appenders[field].putUnscaledDecimal(unscaled);
    } catch (IllegalArgumentException e) {
      throw refusal(field, BigDecimal.valueOf(unscaled, fields.get(field).type().scale()), e);
    }
  }

  @Override
  public void putTimestamp(int field, long epochMillis, int nanoOfMilli) {
    try {
      appenders[field].putTimestamp(epochMillis, nanoOfMilli);
    } catch (IllegalArgumentException e) {
      throw refusal(field, Instant.ofEpochMilli(epochMillis).plusNanos(nanoOfMilli), e);
    }
  }

  @Override
  public void putArray(int field, int[] shape, double[] values) {
    try {
      appenders[field].putArray(shape, values);
    } catch (IllegalArgumentException e) {
      throw refusal(field, "an array of shape " + Arrays.toString(shape), e);
    }
  }

  @Override
  public <V> void putDocument(int field, V value, DocumentWalker<V> walker) {
    try {
      if (appenders[field] == null) {
        walker.walk(value, expanders[field].begin());
        return;
      }
      if (json == null) {
        json = new JsonWriter();
      }
      ByteWriter text = json.write(value, walker);
      appenders[field].putUtf8(text.array(), 0, text.size());
    } catch (IllegalArgumentException e) {
      throw refusal(field, "this value", e);
    }
  }

  @Override
  public void putNullRow(NestedRow row) {
    putEach(row.falseFields(), false);
    putEach(row.trueFields(), true);
  }

  @Override
  public void putEmptyRow(NestedRow row) {
    String marker = row.emptyMarker();
    if (marker == null) {
      return;
    }
    ExpandedColumns.Cell cell = expanded.find(marker);
    if (cell == null) {
      cell = expanded.propose(marker, ColumnType.BOOLEAN);
    }
    if (cell.kind() != ValueKind.BOOLEAN) {
      throw Refusal.of(
          cell.column(),
          true,
          new IllegalArgumentException("it marks a nested row whose fields are all NULL"));
    }
    cell.appender().putBoolean(true);
  }

  /** An omitted row is NULL, and its fields have no appender. */
  private void putEach(List<Integer> booleans, boolean value) {
    for (int i = 0; i < booleans.size(); i++) {
      Appender appender = appenders[booleans.get(i)];
      if (appender != null) {
        appender.putBoolean(value);
      }
    }
  }

  @Override
  public void markDeleted() {
    openRowIsDeleted = true;
  }

  @Override
  public void reject(int field, Object value, String reason) {
    throw refusal(field, value, new IllegalArgumentException(reason));
  }

  private Refusal refusal(int field, Object value, IllegalArgumentException cause) {
    if (expanders[field] != null) {
      return new Refusal(
          "column '%s' cannot expand %.200s: %.400s"
              .formatted(fields.get(field).name(), value, cause.getMessage()));
    }
    return Refusal.of(target.columnOfField().getOrDefault(field, fields.get(field)), value, cause);
  }
}
