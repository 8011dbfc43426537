package io.qwp.client.table.write.internal.tables;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.List;

/**
 * Resolves each table as usual, with its checks and messages, and then sends its rows elsewhere.
 */
public record RedirectedTargets(Targets targets, Redirect redirect) implements Targets {

  /** Chooses where the rows for a table go. */
  public interface Redirect {
    /** Returns the target itself, or a table with its columns that deduplicates. */
    TargetTable of(WriteSpec<?> rows, TargetTable target);
  }

  @Override
  public TargetTable resolve(WriteSpec<?> rows, String table) {
    return redirect.of(rows, targets.resolve(rows, table));
  }

  @Override
  public List<Column> addColumns(WriteSpec<?> rows, String table, List<Column> columns) {
    return targets.addColumns(rows, table, columns);
  }

  @Override
  public int maxFrameBytes() {
    return targets.maxFrameBytes();
  }

  @Override
  public void close() {
    targets.close();
  }
}
