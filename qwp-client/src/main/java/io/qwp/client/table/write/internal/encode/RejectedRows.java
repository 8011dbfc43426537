package io.qwp.client.table.write.internal.encode;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.internal.spec.NewTable;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.types.UndeliveredRow;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Queues the rows that the server rejects. They arrive on the sender's delivery thread, and the
 * writer's thread passes them to the handler, the metrics and the dead-letter table.
 */
public final class RejectedRows implements Consumer<UndeliveredRow> {
  private final WriteSpec<?> spec;
  private final Map<String, String> timestampColumns = new ConcurrentHashMap<>();
  private final Queue<BadRow> waiting = new ConcurrentLinkedQueue<>();

  public RejectedRows(WriteSpec<?> spec) {
    this.spec = spec;
  }

  /** Throws if the row must not be dropped. That ends the sender, and the journal keeps the row. */
  @Override
  public void accept(UndeliveredRow row) {
    String reason = "the server rejected it: " + row.reason();
    boolean isDeadLetter =
        spec.badRows() == BadRowPolicy.DEAD_LETTER
            && Sql.sameName(row.table(), spec.deadLetterTable());
    if (spec.badRows() == BadRowPolicy.FAIL || isDeadLetter) {
      throw new BadRows(spec, WriteListener.NONE).failure(row.table(), new Refusal(reason));
    }
    Map<String, @Nullable Object> values = new LinkedHashMap<>(row.values());
    values.keySet().removeIf(name -> Sql.sameName(name, TableSchema.ROW_ID));
    // A row from an earlier run's journal may be for a table that this run has not met.
    values.put(timestampColumns.getOrDefault(row.table(), NewTable.CLOCK_COLUMN), row.timestamp());
    waiting.add(new BadRow(row.table(), reason, RowJson.of(values)));
  }

  /** The oldest row that the writer has not taken, or null. */
  public @Nullable BadRow poll() {
    return waiting.poll();
  }

  void addTable(TableDefinition table) {
    timestampColumns.put(table.name(), table.timestampColumn());
  }
}
