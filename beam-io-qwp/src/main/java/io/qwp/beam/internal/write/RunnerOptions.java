package io.qwp.beam.internal.write;

import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * The Flink and Dataflow options that a write reads. Beam matches options by name, so this
 * interface needs neither runner on the class path.
 */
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
