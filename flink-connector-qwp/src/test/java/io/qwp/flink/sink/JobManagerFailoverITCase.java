package io.qwp.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.QwpServer;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.highavailability.nonha.embedded.HaLeadershipControl;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

/** A new JobMaster counts attempts from 0 again, and a job without checkpoints starts over. */
class JobManagerFailoverITCase {
  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("leader");
  private final Tap tap = new Tap();

  @Test
  void aJobThatHasCommittedFailsForGoodRatherThanRepeatRows() throws Exception {
    StreamExecutionEnvironment env = SinkCluster.env("restart-strategy.type", "fixed-delay");
    tap.stream(env, 1000)
        .map(Trade::of)
        .sinkTo(Trade.sink(server.url(), table).setBufferFlushMaxRows(500).build());
    JobGraph job = env.getStreamGraph().getJobGraph();
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(SharedCluster.loopback())
                .setCommonBindAddress("127.0.0.1")
                .setHaServices(MiniCluster.HaServices.WITH_LEADERSHIP_CONTROL)
                .build());
    try (cluster) {
      cluster.start();
      cluster.submitJob(job).get();
      tap.pour(500);
      SinkCluster.await().until(() -> server.count(table) == 500);

      HaLeadershipControl leadership = cluster.getHaLeadershipControl().orElseThrow();
      leadership.revokeJobMasterLeadership(job.getJobID()).get();
      leadership.grantJobMasterLeadership(job.getJobID()).get();
      CompletableFuture<JobResult> result = cluster.requestJobResult(job.getJobID());
      SinkCluster.await().until(() -> result.isDone() || server.count(table) > 500);

      Trade.assertExact(server, table, 500);
      assertThat(result.get().getSerializedThrowable().orElseThrow().getFullStringifiedStackTrace())
          .contains("would now be stored twice");
    }
  }
}
