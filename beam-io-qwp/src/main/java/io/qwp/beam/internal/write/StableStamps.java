package io.qwp.beam.internal.write;

import java.util.Set;
import org.apache.beam.sdk.options.PipelineOptions;

/**
 * How an unbounded write keeps each row's id and time unchanged when the runner writes the row
 * again. The table's deduplication recognizes a repeated row only if both are unchanged.
 */
enum StableStamps {
  NOT_NEEDED,
  /** By a shuffle, on runners that store shuffled data durably and never recompute it. */
  BY_SHUFFLE,
  /** By {@code @RequiresStableInput}, which delays rows until a checkpoint holds them. */
  BY_CHECKPOINT;

  private static final Set<String> DURABLE_SHUFFLE =
      Set.of("DirectRunner", "DataflowRunner", "TestDataflowRunner");

  /**
   * These runners only forward the pipeline. The runner that receives it rejects it if it does not
   * support stable input.
   */
  private static final Set<String> PORTABLE = Set.of("NotRunnableRunner", "PortableRunner");

  /**
   * Chooses the method for the runner. Throws {@link IllegalArgumentException} if the runner could
   * store rows twice.
   */
  static StableStamps of(WritePlan plan, PipelineOptions options) {
    String runner = options.getRunner().getSimpleName();
    boolean checkpoints = options.as(RunnerOptions.class).getCheckpointingInterval() > 0;
    boolean asked = plan.settings().requiresStableInput;
    if (!plan.dependsOnStamps()) {
      return asked || (checkpoints && plan.mayHaveCheckpointedRows()) ? BY_CHECKPOINT : NOT_NEEDED;
    }
    checkDrain(plan, options);
    if (checkpoints) {
      return BY_CHECKPOINT;
    } else if (runner.contains("Flink")) {
      throw refusal(
          plan, "a Flink job without checkpoints starts over", "Set --checkpointingInterval");
    } else if (DURABLE_SHUFFLE.contains(runner) && !asked) {
      return BY_SHUFFLE;
    } else if (runner.contains("Spark")) {
      throw refusal(plan, "Spark computes lost data again", "Use Flink or Dataflow");
    } else if (asked || PORTABLE.contains(runner)) {
      return BY_CHECKPOINT;
    }
    throw refusal(
        plan,
        runner + " may compute a step again",
        "If it supports @RequiresStableInput, say so with withRequiresStableInput()");
  }

  /**
   * Rejects Flink's stable-input drain. Workers repeat this check, because a write that is built
   * for another SDK does not see the runner's options.
   */
  static void checkDrain(WritePlan plan, PipelineOptions options) {
    if (plan.dependsOnStamps() && options.as(RunnerOptions.class).getEnableStableInputDrain()) {
      throw refusal(
          plan,
          "a drain with --enableStableInputDrain writes rows that no checkpoint holds",
          "Remove that option, and stop the job with a savepoint");
    }
  }

  private static IllegalArgumentException refusal(WritePlan plan, String cause, String wayOut) {
    return new IllegalArgumentException(
        ("This unbounded write could store rows twice after a failure, because %s. %s; or give the"
                + " rows a key with withPrimaryKey()%s; or accept duplicates with withAtLeastOnce().")
            .formatted(cause, wayOut, plan.hasDeadLetters() ? " and no dead-letter table" : ""));
  }
}
