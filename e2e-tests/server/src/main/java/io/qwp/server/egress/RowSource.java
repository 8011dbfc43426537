package io.qwp.server.egress;

import io.questdb.cairo.sql.RecordCursorFactory;
import io.questdb.griffin.SqlException;
import io.questdb.griffin.SqlExecutionContext;

/** An open cursor, and the columns in which its rows wait to be sent. */
interface RowSource extends AutoCloseable {
  /**
   * Opens a cursor on a compiled query. If that fails, the query is closed; otherwise the caller
   * keeps it.
   */
  static RowSource open(RecordCursorFactory factory, SqlExecutionContext context)
      throws SqlException {
    try {
      return PageFrameSource.canRead(factory, context.getCairoEngine())
          ? PageFrameSource.open(factory, context)
          : RecordSource.open(factory, context);
    } catch (SqlException | RuntimeException e) {
      factory.close();
      throw e;
    }
  }

  StagedRows rows();

  /**
   * Stages rows until there are {@code maxRows} or they pass {@code maxBytes}.
   *
   * @return false if the cursor ended first
   */
  boolean fill(int maxRows, int maxBytes);

  @Override
  void close();
}
