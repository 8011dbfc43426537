package io.qwp.flink.sink.internal;

import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.runtime.state.storage.FileSystemCheckpointStorage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The calls in which Flink 1.20 differs from Flink 2. */
final class FlinkLine {
  private FlinkLine() {}

  static long checkpointOf(CommittableMessage<?> message) {
    return message.getCheckpointIdOrEOI();
  }

  @SuppressWarnings("deprecation") // Jobs of this line often set the storage in code.
  static Optional<String> checkpointDirectory(StreamExecutionEnvironment env) {
    if (env.getCheckpointConfig().getCheckpointStorage()
        instanceof FileSystemCheckpointStorage storage) {
      return Optional.of(storage.getCheckpointPath().toString());
    }
    return env.getConfiguration().getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY);
  }
}
