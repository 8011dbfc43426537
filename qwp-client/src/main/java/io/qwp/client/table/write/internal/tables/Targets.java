package io.qwp.client.table.write.internal.tables;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.List;

/** What a {@code RowEncoder} must know of where its rows go. */
public interface Targets extends AutoCloseable {

  TargetTable resolve(WriteSpec<?> rows, String table);

  /** See {@link ColumnAdder}. */
  List<Column> addColumns(WriteSpec<?> rows, String table, List<Column> columns);

  int maxFrameBytes();

  @Override
  void close();
}
