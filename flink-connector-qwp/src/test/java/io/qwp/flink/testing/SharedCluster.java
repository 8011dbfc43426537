package io.qwp.flink.testing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.RpcServiceSharing;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/** One Flink cluster for all tests of a JVM. A test cancels the endless jobs that it starts. */
public final class SharedCluster {
  public static final InMemoryReporter METRICS = InMemoryReporter.createWithRetainedMetrics();

  private static final MiniCluster CLUSTER = start();

  private SharedCluster() {}

  public static MiniCluster get() {
    return CLUSTER;
  }

  /** A streaming environment whose jobs neither checkpoint nor restart. */
  public static StreamExecutionEnvironment environment(int parallelism) {
    return environment(parallelism, new Configuration());
  }

  public static StreamExecutionEnvironment environment(int parallelism, Configuration config) {
    Configuration all = new Configuration(config);
    all.set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
    return new TestStreamEnvironment(CLUSTER, all, parallelism, List.of(), List.of());
  }

  /** Settings for jobs that checkpoint often and restart at once, without end. */
  public static Configuration recovering() {
    Configuration config = new Configuration();
    config.setString("execution.checkpointing.interval", "20 ms");
    config.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay");
    config.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, Integer.MAX_VALUE);
    config.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO);
    return config;
  }

  public static StreamTableEnvironment tables(RuntimeExecutionMode mode, int parallelism) {
    Configuration config = new Configuration();
    config.set(ExecutionOptions.RUNTIME_MODE, mode);
    return StreamTableEnvironment.create(
        environment(parallelism, config),
        EnvironmentSettings.newInstance().withConfiguration(config).build());
  }

  /** Runs a query to its end. */
  public static List<Row> rows(TableEnvironment tables, String query) {
    List<Row> rows = new ArrayList<>();
    try (CloseableIterator<Row> result = tables.executeSql(query).collect()) {
      result.forEachRemaining(rows::add);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    return rows;
  }

  /** Settings for a cluster that listens on loopback only. */
  public static Configuration loopback() {
    Configuration config = new Configuration();
    config.set(RestOptions.BIND_PORT, "0");
    for (String key :
        List.of(
            "rest.bind-address", "rest.address", "jobmanager.bind-host", "taskmanager.bind-host")) {
      config.setString(key, "127.0.0.1");
    }
    return config;
  }

  /** Flink's connector suites start a cluster of their own, and poll its metrics. */
  public static MiniClusterResourceConfiguration.Builder forSuite() {
    Configuration config = loopback();
    config.setString("metrics.fetcher.update-interval", "100 ms");
    return new MiniClusterResourceConfiguration.Builder()
        .setConfiguration(config)
        .setNumberTaskManagers(1)
        .setNumberSlotsPerTaskManager(6)
        .setRpcServiceSharing(RpcServiceSharing.SHARED);
  }

  private static MiniCluster start() {
    Configuration config = METRICS.addToConfiguration(loopback());
    config.setString("taskmanager.memory.network.min", "256m");
    config.setString("taskmanager.memory.network.max", "256m");
    config.setString("taskmanager.memory.managed.size", "1g");
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(config)
                .setCommonBindAddress("127.0.0.1")
                .setNumSlotsPerTaskManager(8)
                .build());
    try {
      cluster.start();
    } catch (Exception e) {
      throw new IllegalStateException("cannot start Flink", e);
    }
    return cluster;
  }
}
