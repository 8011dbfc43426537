package io.qwp.client.table.write.internal;

import io.qwp.client.codec.ColumnBuffer;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.WriteSpec;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Appends rows to the buffer of one table, through an appender for each field. A value that does
 * not fit is a {@link Refusal}, after which the row must be cancelled.
 */
final class TableAppender implements RowWriter {
  private final Target target;
  private final List<Column> fields;
  private final boolean lossy;
  private final TableBuffer buffer;
  private final Appender[] appenders;
  private final Appender clock;
  private final @Nullable ColumnBuffer rowIds;
  private final int timestampField;

  /** The fields whose columns have no NULL. */
  private final int[] requiredFields;

  private final OpenRowStamps stamps;

  /** Without ids in the keys, rows that share the clock's time would replace each other. */
  private final boolean needsOwnTime;

  private long keptBytes;

  TableAppender(Target target, WriteSpec<?> spec, SymbolInterner symbols, OpenRowStamps stamps) {
    this.target = target;
    this.stamps = stamps;
    fields = spec.shape().fields();
    lossy = spec.lossyValues();
    buffer = new TableBuffer(target.name(), symbols);
    timestampField = target.timestampField();
    appenders = new Appender[fields.size()];
    target
        .columnOfField()
        .forEach(
            (field, column) ->
                appenders[field] =
                    appender(fields.get(field).type(), column, field == timestampField));
    requiredFields =
        target.columnOfField().entrySet().stream()
            .filter(
                entry -> entry.getKey() == timestampField || !entry.getValue().type().isNullable())
            .mapToInt(entry -> entry.getKey())
            .toArray();
    clock = appender(ColumnType.TIMESTAMP, target.timestamp(), true);
    String rowIdColumn = target.rowIdColumn();
    rowIds = rowIdColumn == null ? null : buffer.column(rowIdColumn, QwpType.LONG);
    needsOwnTime = !target.stampsIdentity();
  }

  private Appender appender(ColumnType field, Column column, boolean designated) {
    ColumnType type = column.type();
    String name = designated ? TableBuffer.DESIGNATED_TIMESTAMP : column.name();
    ColumnBuffer values = buffer.column(name, type.wireType(), type.scale() + type.geoHashBits());
    return Appender.of(new Appender.Slot(field, type, values, lossy));
  }

  Target target() {
    return target;
  }

  TableBuffer buffer() {
    return buffer;
  }

  /** Checks the open row's NULLs, and gives it the id and the time that it did not bring. */
  void complete() {
    boolean needsClock = timestampField < 0;
    for (int field : requiredFields) {
      if (!appenders[field].buffer.isSet()) {
        if (field == timestampField && needsOwnTime) {
          throw refusal(
              field, "NULL", new IllegalArgumentException("it is part of the table's dedup keys"));
        }
        if (!lossy) {
          throw refusal(field, "NULL", new Appender.LossyValue(whyNotNull(field)));
        }
        needsClock |= field == timestampField;
      }
    }
    if (needsClock) {
      long micros = stamps.micros();
      clock.putTimestamp(Math.floorDiv(micros, 1000), Math.floorMod(micros, 1000) * 1000);
    }
    if (rowIds != null) {
      // The first value in a row wins, so an id that the row brought stays.
      rowIds.appendLong(stamps.id());
    }
  }

  /** Ends the open row, and returns by how many bytes the buffer has grown with it. */
  long keepRow() {
    buffer.commitRow();
    long before = keptBytes;
    keptBytes = buffer.size();
    return keptBytes - before;
  }

  void clear() {
    buffer.clear();
    keptBytes = 0;
  }

  void cancelRow() {
    buffer.cancelRow();
  }

  private String whyNotNull(int field) {
    return field == timestampField ? "it is the designated timestamp" : "its type has no NULL";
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
      appenders[field].putString(value);
    } catch (IllegalArgumentException e) {
      throw refusal(field, "'" + value + "'", e);
    }
  }

  @Override
  public void putUtf8(int field, byte[] bytes, int offset, int length) {
    try {
      appenders[field].putUtf8(bytes, offset, length);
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
  public void reject(int field, Object value, String reason) {
    throw refusal(field, value, new IllegalArgumentException(reason));
  }

  private Refusal refusal(int field, Object value, IllegalArgumentException cause) {
    Column column = target.columnOfField().getOrDefault(field, fields.get(field));
    return new Refusal(
        "column '%s' (%s) cannot hold %.200s: %.400s"
            .formatted(column.name(), column.type(), value, cause.getMessage()),
        cause instanceof Appender.LossyValue);
  }
}
