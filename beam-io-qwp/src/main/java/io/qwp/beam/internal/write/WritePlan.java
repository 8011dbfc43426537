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

/** A write's settings with what is known of its input, and what follows for its guarantee. */
record WritePlan(WriteSettings settings, Schema schema, boolean bounded) implements Serializable {

  /** Throws {@link IllegalArgumentException} for settings that do not suit the rows. */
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

  /** Whether a row or a dead letter is stored once only if it keeps its id and its time. */
  boolean dependsOnStamps() {
    return settings.exactlyOnce && (!hasOwnIdentity() || hasDeadLetters() || needsFixedClock());
  }

  /** Rows that bring an id and no time are the same rows only at the same time. */
  boolean needsFixedClock() {
    return settings.primaryKey.isEmpty()
        && hasOwnIds()
        && (hasNoTimeField() || settings.lossyValues.contains(LossyKind.NULL_TIMESTAMP));
  }

  /**
   * Whether a checkpoint of the first release can hold rows of this write that are not yet written.
   * A step without stable input would drop them at a restore.
   */
  boolean mayHaveCheckpointedRows() {
    return settings.exactlyOnce
        && (settings.primaryKey.isEmpty() || !settings.lossyValues.isEmpty());
  }

  /** Whether the rows get their event time or the clock, unless an existing table names a field. */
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
