package io.qwp.flink.sink.internal;

import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The calls in which Flink 2 differs from Flink 1.20. */
final class FlinkLine {
  private FlinkLine() {}

  static long checkpointOf(CommittableMessage<?> message) {
    return message.getCheckpointId();
  }

  static Optional<String> checkpointDirectory(StreamExecutionEnvironment env) {
    return env.getConfiguration().getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY);
  }
}
