package io.qwp.flink.sink.internal;

import io.qwp.flink.sink.Deletes;
import io.qwp.flink.sink.QwpSinkOptions;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Decides which changes of a changelog become rows. */
@Internal
public final class ChangeFilter {
  public static final String NO_DELETES =
      "QuestDB cannot delete rows. Set %s to 'tombstone' to mark them, or to 'ignore' to keep them."
          .formatted(WriteSpecs.name(QwpSinkOptions.DELETES));

  public static final String NO_KEY =
      "Updates need a primary key that includes the designated timestamp, to find the row to replace.";

  private final Deletes deletes;
  private final boolean hasKey;

  ChangeFilter(SinkSettings<?> settings) {
    deletes = settings.deletes();
    hasKey = !settings.spec().shape().keyFields().isEmpty();
  }

  static RowKind kindOf(@Nullable Object element) {
    if (element instanceof RowData row) {
      return row.getRowKind();
    }
    return element instanceof Row row ? row.getKind() : RowKind.INSERT;
  }

  boolean isWritten(@Nullable Object element) {
    RowKind kind = kindOf(element);
    if (kind == RowKind.INSERT) {
      return true;
    }
    if (removes(kind)) {
      if (deletes == Deletes.FAIL) {
        throw new IllegalStateException(
            "The sink got a change (%s) that may remove a row, as after a HAVING or another filter on an updating result. %s"
                .formatted(kind.shortString(), NO_DELETES));
      }
      return deletes == Deletes.TOMBSTONE;
    }
    if (!hasKey) {
      throw new IllegalStateException("The sink got an update. " + NO_KEY);
    }
    return true;
  }

  /**
   * The planner sends an upsert sink the old row of an update only if no new one need follow, as
   * when a filter drops it. If one does follow, it replaces the tombstone.
   */
  static boolean removes(RowKind kind) {
    return kind == RowKind.DELETE || kind == RowKind.UPDATE_BEFORE;
  }
}
