package io.qwp.client.table.write.internal.tables;

import io.qwp.client.codec.Frame;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.List;

/**
 * Targets for UDP, which cannot query the server. Each table is assumed to be as the writer would
 * create it.
 */
public final class AssumedTargets implements Targets {
  @Override
  public TargetTable resolve(WriteSpec<?> rows, String table) {
    return new TableResolver(rows).assume(table);
  }

  /** The server adds each column when its first value arrives. */
  @Override
  public List<Column> addColumns(WriteSpec<?> rows, String table, List<Column> columns) {
    return columns;
  }

  /** The sender splits rows into datagrams by itself. */
  @Override
  public int maxFrameBytes() {
    return Frame.MAX_BYTES;
  }

  @Override
  public void close() {}
}
