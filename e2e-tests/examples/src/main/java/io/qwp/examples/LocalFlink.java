package io.qwp.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** A Flink cluster in this JVM, on loopback, with a temporary checkpoint directory. */
public final class LocalFlink implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final int SLOTS = 32;

  private final Path directory;
  private @Nullable MiniCluster session;

  public LocalFlink() throws IOException {
    directory = Files.createTempDirectory("qwp-flink");
  }

  /**
   * Returns settings under which each job gets its own cluster, with parallelism 1 and no restarts.
   */
  public Configuration configuration() {
    return new Configuration()
        .set(DeploymentOptions.TARGET, "local")
        .set(DeploymentOptions.ATTACHED, true)
        .set(CoreOptions.DEFAULT_PARALLELISM, 1)
        .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
        .set(
            CheckpointingOptions.CHECKPOINTS_DIRECTORY,
            directory.resolve("checkpoints").toUri().toString())
        .set(JobManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
        .set(RestOptions.BIND_ADDRESS, LOOPBACK)
        .set(RestOptions.BIND_PORT, "0");
  }

  /** Starts a cluster that outlives its jobs, and returns the settings that submit to it. */
  public Configuration startSession() throws Exception {
    return configuration()
        .set(DeploymentOptions.TARGET, "remote")
        .set(RestOptions.ADDRESS, LOOPBACK)
        .set(RestOptions.PORT, startCluster(new Configuration()).getRestAddress().get().getPort());
  }

  /**
   * Starts the same cluster as {@link #startSession}, for a caller that submits its jobs directly.
   */
  public MiniCluster startCluster(Configuration extra) throws Exception {
    Configuration settings =
        configuration()
            .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(128L * SLOTS));
    settings.addAll(extra);
    session =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setCommonBindAddress(LOOPBACK)
                .setNumSlotsPerTaskManager(SLOTS)
                .build());
    session.start();
    return session;
  }

  @Override
  public void close() throws IOException {
    if (session != null) {
      session.closeAsync().join();
    }
    FileUtils.deleteDirectory(directory.toFile());
  }
}
