package io.qwp.server.egress;

import io.questdb.cairo.sql.Record;
import io.questdb.cairo.sql.RecordCursor;
import io.questdb.cairo.sql.RecordCursorFactory;
import io.questdb.griffin.SqlException;
import io.questdb.griffin.SqlExecutionContext;

/** Reads any query, row by row. */
record RecordSource(RecordCursor cursor, StagedRows rows) implements RowSource {

  static RowSource open(RecordCursorFactory factory, SqlExecutionContext context)
      throws SqlException {
    RecordCursor cursor = factory.getCursor(context);
    try {
      return new RecordSource(cursor, new StagedRows(factory.getMetadata(), cursor));
    } catch (RuntimeException e) {
      cursor.close();
      throw e;
    }
  }

  @Override
  public boolean fill(int maxRows, int maxBytes) {
    Record record = cursor.getRecord();
    while (rows.count() < maxRows && rows.variableBytes() <= maxBytes) {
      if (!cursor.hasNext()) {
        return false;
      }
      rows.add(record);
    }
    return true;
  }

  @Override
  public void close() {
    rows.close();
    cursor.close();
  }
}
