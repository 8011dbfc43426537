package io.qwp.server.egress;

import io.netty.buffer.ByteBuf;
import io.questdb.cairo.sql.PageFrame;
import io.questdb.cairo.sql.PageFrameMemoryRecord;
import io.questdb.cairo.sql.Record;
import io.questdb.cairo.sql.RecordMetadata;
import io.questdb.cairo.sql.SymbolTableSource;
import io.qwp.server.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;

/** Rows that have been read from a cursor and not yet sent. Batches take them from the front. */
final class StagedRows implements AutoCloseable {
  private final List<String> names = new ArrayList<>();
  private final ResultColumn[] columns;
  private final List<BytesColumn> variableColumns = new ArrayList<>();
  private final int fixedBytesPerRow;
  private int first;
  private int end;

  StagedRows(RecordMetadata metadata, SymbolTableSource symbols) {
    List<ResultColumn> made = new ArrayList<>();
    try {
      for (int i = 0; i < metadata.getColumnCount(); i++) {
        names.add(metadata.getColumnName(i));
        made.add(ResultColumns.of(metadata, i, symbols));
      }
    } catch (RuntimeException e) {
      made.forEach(ResultColumn::close);
      throw e;
    }
    columns = made.toArray(ResultColumn[]::new);
    int widths = 0;
    for (ResultColumn column : columns) {
      widths += column.type.width();
      if (column instanceof BytesColumn variable) {
        variableColumns.add(variable);
      }
    }
    fixedBytesPerRow = Math.max(1, widths);
  }

  int count() {
    return end - first;
  }

  /** Returns about how many bytes a row takes without its large values, and at least 1. */
  int fixedBytesPerRow() {
    return fixedBytesPerRow;
  }

  /** Returns the bytes staged in the columns whose values can be large. */
  long variableBytes() {
    long bytes = 0;
    for (BytesColumn column : variableColumns) {
      bytes += column.values.getAppendOffset();
    }
    return bytes;
  }

  void add(Record record) {
    for (ResultColumn column : columns) {
      column.add(record);
    }
    end++;
  }

  /** Adds a range of a page frame's rows, on which the record is positioned. */
  void add(PageFrame frame, PageFrameMemoryRecord record, long from, int count) {
    for (int i = 0; i < columns.length; i++) {
      long page = frame.getPageAddress(i);
      if (page == 0 || !columns[i].addAll(page, from, count)) {
        for (int row = 0; row < count; row++) {
          record.setRowIndex(from + row);
          columns[i].add(record);
        }
      }
    }
    end += count;
  }

  void writeSchema(ByteBuf out) {
    WireWriter.varint(out, columns.length);
    for (int i = 0; i < columns.length; i++) {
      WireWriter.string(out, names.get(i));
      out.writeByte(columns[i].type.code());
    }
  }

  /** Encodes the first rows, and leaves them staged. */
  void writeColumns(ByteBuf out, int rows, ResultDictionary dictionary) {
    for (ResultColumn column : columns) {
      column.write(out, first, first + rows, dictionary);
    }
  }

  void remove(int rows) {
    first += rows;
    if (first == end) {
      first = 0;
      end = 0;
      for (ResultColumn column : columns) {
        column.clear();
      }
    }
  }

  @Override
  public void close() {
    for (ResultColumn column : columns) {
      column.close();
    }
  }
}
