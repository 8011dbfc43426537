package io.qwp.beam.internal.write;

import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** Options of Flink and Dataflow. Beam matches options by name, so this needs neither runner. */
public interface RunnerOptions extends PipelineOptions {
  @Default.Long(-1)
  Long getCheckpointingInterval();

  void setCheckpointingInterval(Long millis);

  @Default.Boolean(false)
  Boolean getEnableStableInputDrain();

  void setEnableStableInputDrain(Boolean enabled);

  @Nullable String getJobId();

  void setJobId(String id);
}
