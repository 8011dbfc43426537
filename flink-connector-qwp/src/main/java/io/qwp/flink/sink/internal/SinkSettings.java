package io.qwp.flink.sink.internal;

import static io.qwp.flink.common.OptionRanges.checkAtLeast;

import io.qwp.client.table.write.LogOptions;
import io.qwp.client.table.write.TaskPlace;
import io.qwp.client.table.write.WriteSpec;
import io.qwp.flink.sink.Changelog;
import io.qwp.flink.sink.Deletes;
import io.qwp.flink.sink.QwpSinkOptions;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.UUID;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.connector.sink2.InitContext;
import org.apache.flink.configuration.ReadableConfig;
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
    Deletes deletes,
    Changelog changelog,
    FlushTriggers flush,
    LogOptions log,
    @Nullable Duration orphanAge,
    @Nullable Integer maxOpenTransactions)
    implements Serializable {

  private static final int DEFAULT_OPEN_TRANSACTIONS_IN_ALL = 32;
  private static final int MAX_INLINE_BYTES = 1 << 30;

  /** When a writer commits between checkpoints. 0 turns a trigger off. */
  record FlushTriggers(int rows, long bytes, long intervalMillis) implements Serializable {}

  /** Throws {@link IllegalArgumentException} naming the option or the column that is wrong. */
  public static <T> SinkSettings<T> of(ReadableConfig options, SinkInput<T> input) {
    checkAtLeast(options, QwpSinkOptions.FLUSH_MAX_ROWS, 0);
    checkAtLeast(options, QwpSinkOptions.MAX_OPEN_TRANSACTIONS, 0);
    checkAtLeast(options, QwpSinkOptions.FLUSH_INTERVAL, Duration.ZERO);
    checkAtLeast(options, QwpSinkOptions.COMMIT_TIMEOUT, Duration.ofMillis(1));
    checkAtLeast(options, QwpSinkOptions.LOG_RETENTION, Duration.ZERO);
    // Anything younger could be the log of a checkpoint that is in progress.
    checkAtLeast(options, QwpSinkOptions.LOG_ORPHAN_AGE, Duration.ofHours(1));
    long inlineBytes = options.get(QwpSinkOptions.LOG_MAX_INLINE_SIZE).getBytes();
    return new SinkSettings<>(
        UUID.randomUUID().toString(),
        System.currentTimeMillis(),
        WriteSpecs.of(options, input),
        options.get(QwpSinkOptions.DELIVERY_GUARANTEE),
        options.get(QwpSinkOptions.DELETES),
        options.get(QwpSinkOptions.CHANGELOG_MODE),
        new FlushTriggers(
            options.get(QwpSinkOptions.FLUSH_MAX_ROWS),
            options.get(QwpSinkOptions.FLUSH_MAX_BYTES).getBytes(),
            options.get(QwpSinkOptions.FLUSH_INTERVAL).toMillis()),
        new LogOptions(
            options
                .getOptional(QwpSinkOptions.LOG_DIRECTORY)
                .filter(directory -> !directory.isBlank())
                .map(FlinkLogStorage::normalize)
                .orElse(null),
            (int) Math.min(inlineBytes, MAX_INLINE_BYTES),
            options.get(QwpSinkOptions.LOG_RETENTION),
            options.get(QwpSinkOptions.LOG_IGNORE_MISSING)),
        options.getOptional(QwpSinkOptions.LOG_ORPHAN_AGE).orElse(null),
        options.getOptional(QwpSinkOptions.MAX_OPEN_TRANSACTIONS).orElse(null));
  }

  /** The log options, with the job's default directory if the user named none. */
  LogOptions logIn(JobSettings job) {
    return new LogOptions(
        log.directory() != null ? log.directory() : job.defaultLogDirectory(),
        log.maxInlineBytes(),
        // A batch job ends with its commit, so nothing would be left to send a log again.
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
