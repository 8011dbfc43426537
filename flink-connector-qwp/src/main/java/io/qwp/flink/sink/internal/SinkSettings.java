package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.UUID;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.connector.sink2.InitContext;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * A sink's options, checked.
 *
 * @param sinkId tells this sink's operators from those of another in the same job, and from those
 *     of a later run
 * @param createdMillis when the job was built, which is the same for all its attempts
 */
@Internal
public record SinkSettings<T>(
    String sinkId,
    long createdMillis,
    WriteSpec<T> spec,
    DeliveryGuarantee guarantee,
    boolean failsOnDeletes,
    boolean ignoresDeletes,
    FlushTriggers flush,
    LogOptions log,
    @Nullable Duration orphanAge,
    @Nullable Integer maxOpenTransactions)
    implements Serializable {

  private static final int DEFAULT_OPEN_TRANSACTIONS_IN_ALL = 32;

  /** When a writer commits between checkpoints. 0 turns a trigger off. */
  public record FlushTriggers(int rows, long bytes, long intervalMillis) implements Serializable {}

  /** Whether every change is appended, in place of replacing its key's row. */
  public boolean isHistory() {
    return spec.serializer() instanceof ChangeSerializer.Changes;
  }

  /** The log options, with the job's default directory if the user named none. */
  LogOptions logIn(JobSettings job) {
    return new LogOptions(
        log.directory() != null ? log.directory() : job.defaultLogDirectory(),
        log.maxInlineBytes(),
        // A batch job ends with its commit, so no task would be left to send a kept log again.
        job.mode() == JobSettings.Mode.BATCH ? Duration.ZERO : log.retention(),
        log.ignoreMissing());
  }

  TaskPlace placeOf(InitContext context, MetricGroup operator) {
    TaskInfo task = context.getTaskInfo();
    return new TaskPlace(
        shortName(context.getJobInfo().getJobId() + sinkId),
        shortName(String.valueOf(operator.getAllVariables().get("<operator_id>"))),
        task.getIndexOfThisSubtask(),
        task.getNumberOfParallelSubtasks(),
        context.getRestoredCheckpointId().orElse(0));
  }

  private static String shortName(String text) {
    return Long.toUnsignedString(
        UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits(), 36);
  }

  /** A server has few connections, so by default the subtasks share a fixed number. */
  int maxOpenTransactionsAt(int parallelism) {
    return maxOpenTransactions != null
        ? maxOpenTransactions
        : Math.max(2, DEFAULT_OPEN_TRANSACTIONS_IN_ALL / parallelism);
  }
}
