package io.qwp.flink.sink.internal;

import java.io.Serializable;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.jspecify.annotations.Nullable;

/** What a sink must know of the job that it is in. */
@Internal
public record JobSettings(Mode mode, @Nullable String defaultLogDirectory) implements Serializable {

  /** For a sink that is driven by a test harness, and so is in no job. */
  public static final JobSettings ASSUMED = new JobSettings(Mode.CHECKPOINTED, null);

  /**
   * A sibling of the jobs' checkpoint directories, since Flink deletes those while a savepoint may
   * still need a log.
   */
  private static final String LOG_DIRECTORY_NAME = "qwp-transaction-logs";

  /** These lack fixes to how Flink hands over committables at the end of input and on rescaling. */
  private static final Pattern FAULTY_VERSIONS = Pattern.compile("1\\.20\\.[012](\\D.*)?");

  /** How the job runs. */
  public enum Mode {
    CHECKPOINTED,
    UNCHECKPOINTED,
    BATCH
  }

  /** Reads the job's settings, and refuses those that would break exactly-once delivery. */
  public static JobSettings of(StreamExecutionEnvironment env, boolean exactlyOnce) {
    Mode mode = Mode.BATCH;
    if (!isBatch(env)) {
      mode =
          env.getCheckpointConfig().isCheckpointingEnabled()
              ? Mode.CHECKPOINTED
              : Mode.UNCHECKPOINTED;
    }
    if (exactlyOnce && mode == Mode.CHECKPOINTED) {
      checkCheckpoints(env);
    }
    return new JobSettings(
        mode,
        FlinkLine.checkpointDirectory(env)
            .map(directory -> FlinkLogStorage.normalize(directory + "/" + LOG_DIRECTORY_NAME))
            .orElse(null));
  }

  /** The cluster's version may differ from the client's, so writers call this. */
  static void checkFlinkVersion() {
    checkFlinkVersion(EnvironmentInformation.getVersion());
  }

  static void checkFlinkVersion(String version) {
    if (FAULTY_VERSIONS.matcher(version).matches()) {
      throw refusal(
          "Flink " + version + " lacks fixes to its committer", "Use Flink 1.20.3 or later");
    }
  }

  private static boolean isBatch(StreamExecutionEnvironment env) {
    RuntimeExecutionMode mode = env.getConfiguration().get(ExecutionOptions.RUNTIME_MODE);
    if (mode != RuntimeExecutionMode.AUTOMATIC) {
      return mode == RuntimeExecutionMode.BATCH;
    }
    return env.getTransformations().stream()
        .flatMap(transformation -> transformation.getTransitivePredecessors().stream())
        .noneMatch(
            transformation ->
                transformation instanceof WithBoundedness source
                    && source.getBoundedness() != Boundedness.BOUNDED);
  }

  private static void checkCheckpoints(StreamExecutionEnvironment env) {
    if (env.getCheckpointConfig().getCheckpointingConsistencyMode()
        != CheckpointingMode.EXACTLY_ONCE) {
      throw refusal(
          "AT_LEAST_ONCE checkpoints repeat rows after a failure",
          "Set '%s' to EXACTLY_ONCE"
              .formatted(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE.key()));
    }
    if (!env.getConfiguration().get(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH)) {
      throw refusal(
          "without a final checkpoint the last rows are never committed",
          "Set '%s' to true"
              .formatted(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH.key()));
    }
  }

  private static IllegalStateException refusal(String reason, String wayOut) {
    return new IllegalStateException(
        "The QWP sink cannot deliver exactly once: %s. %s, or set 'sink.delivery-guarantee' = 'at-least-once'."
            .formatted(reason, wayOut));
  }
}
