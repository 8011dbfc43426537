package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.table.write.internal.tables.LoggedTable;

/** Takes a {@link RowEncoder}'s frames, transaction by transaction. */
public interface FrameOutput {

  /** Called at a transaction's first row. Returns the most rows that the transaction may hold. */
  long beginTransaction(SymbolList symbols);

  /** The frames that follow hold rows of this table. */
  void addTable(LoggedTable table);

  /** The frames that follow hold this many rows. */
  void addRows(int rows);

  void addFrame(Frame frame);

  void endTransaction();
}
