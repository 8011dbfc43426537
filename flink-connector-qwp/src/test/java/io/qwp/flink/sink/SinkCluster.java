package io.qwp.flink.sink;

import io.qwp.flink.testing.SharedCluster;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How the sink's tests run jobs on the shared cluster. */
public final class SinkCluster {
  /** A checkpoint interval that leaves every checkpoint to the test. */
  public static final String BY_HAND = "10000 d";

  private static int taskManager;

  private SinkCluster() {}

  /** Parallelism 1 and no restarts, unless the keys and values say otherwise. */
  public static StreamExecutionEnvironment env(String... keysAndValues) {
    Configuration config = Configuration.fromMap(Map.of("restart-strategy.type", "none"));
    for (int i = 0; i < keysAndValues.length; i += 2) {
      config.setString(keysAndValues[i], keysAndValues[i + 1]);
    }
    if (BY_HAND.equals(config.getString("execution.checkpointing.interval", ""))) {
      // The first checkpoint may come as early as the pause allows.
      config.setString("execution.checkpointing.min-pause", BY_HAND);
    }
    return SharedCluster.environment(1, config);
  }

  public static ConditionFactory await() {
    return Awaitility.await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofMinutes(1));
  }

  static JobClient start(StreamExecutionEnvironment env) throws Exception {
    JobClient job = env.executeAsync();
    CommonTestUtils.waitForAllTaskRunning(SharedCluster.get(), job.getJobID(), false);
    return job;
  }

  static void replaceTaskManager() throws Exception {
    SharedCluster.get().terminateTaskManager(taskManager++).get();
    SharedCluster.get().startTaskManager();
  }

  static void checkpoint(JobClient job) throws Exception {
    SharedCluster.get().triggerCheckpoint(job.getJobID()).get();
  }

  static void cancel(JobClient job) throws Exception {
    job.cancel().get();
    await().until(() -> job.getJobStatus().get() == JobStatus.CANCELED);
  }

  /** The sum of the job's counters and gauges whose full names end so. */
  static long metric(JobClient job, String nameEnd) {
    return SharedCluster.METRICS.findMetrics(job.getJobID(), nameEnd + "$").values().stream()
        .mapToLong(
            metric ->
                metric instanceof Counter counter
                    ? counter.getCount()
                    : ((Number) ((Gauge<?>) metric).getValue()).longValue())
        .sum();
  }
}
