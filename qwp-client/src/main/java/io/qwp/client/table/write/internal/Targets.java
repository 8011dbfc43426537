package io.qwp.client.table.write.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.write.WriteSpec;
import java.util.List;

/** What a {@link RowEncoder} must know of where its rows go. */
public interface Targets extends AutoCloseable {

  Target resolve(WriteSpec<?> rows, String table);

  /** See {@link ColumnAdder}. */
  List<Column> addColumns(WriteSpec<?> rows, String table, List<Column> columns);

  int maxFrameBytes();

  @Override
  void close();
}
