package io.qwp.beam.internal.write;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.write.BadRowHandler;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.internal.spec.TimeChoice;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.io.Serializable;
import org.apache.beam.sdk.schemas.Schema;

/**
 * The settings of a write together with the schema and boundedness of its input. These decide how
 * the write achieves its delivery guarantee.
 */
record WritePlan(WriteSettings settings, Schema schema, boolean bounded) implements Serializable {

  /** Throws {@link IllegalArgumentException} if the settings do not fit the schema. */
  void check() {
    toSpec(bad -> {}).checkTimestamp();
  }

  WriteSpec<PackedRow> toSpec(BadRowHandler handler) {
    return settings
        .toSpec(new PackedRowSerializer(schema))
        .repeatsRows(!bounded || hasOwnIdentity())
        .badRowHandler(settings.keepsBadRows() ? handler : null)
        .build();
  }

  /** Whether rows or dead letters go through staging tables. */
  boolean isStaged() {
    return bounded && settings.exactlyOnce && (!hasOwnIdentity() || hasDeadLetters());
  }

  /**
   * Whether deduplication relies on a repeated row or dead letter having the same generated id and
   * time.
   */
  boolean dependsOnStamps() {
    return settings.exactlyOnce && (!hasOwnIdentity() || hasDeadLetters() || needsFixedClock());
  }

  /**
   * Whether the rows bring their own ids but may get their time from the clock. The table
   * deduplicates on both, so every attempt must use the same clock value.
   */
  boolean needsFixedClock() {
    return settings.primaryKey.isEmpty()
        && hasOwnIds()
        && (hasNoTimeField() || settings.lossyValues.contains(LossyKind.NULL_TIMESTAMP));
  }

  /**
   * Whether a checkpoint of the first release can hold unwritten rows of this write. If so, the
   * write must keep requiring stable input, or a restore would drop those rows.
   */
  boolean mayHaveCheckpointedRows() {
    return settings.exactlyOnce
        && (settings.primaryKey.isEmpty() || !settings.lossyValues.isEmpty());
  }

  /**
   * Whether no field provides the designated timestamp, so that rows get their event time or the
   * clock. An existing table can still select a field by its name.
   */
  boolean hasNoTimeField() {
    return toSpec(bad -> {}).shape().time().source() == TimeChoice.Source.CLOCK;
  }

  boolean hasDeadLetters() {
    return settings.badRows == BadRowPolicy.DEAD_LETTER;
  }

  private boolean hasOwnIdentity() {
    return !settings.primaryKey.isEmpty() || hasOwnIds();
  }

  private boolean hasOwnIds() {
    return Sql.containsName(schema.getFieldNames(), TableSchema.ROW_ID);
  }
}
