package io.qwp.suites.cluster;

import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.HttpSql;
import io.qwp.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A cluster whose jobs reach a server through a proxy. The feed and the checks go around it. */
final class Testbed implements AutoCloseable {
  private static final Duration CATCH_UP = Duration.ofMinutes(5);

  private final ServerProcess server;
  private final HttpSql sql;
  private final FaultProxy proxy;
  private final FlinkCluster cluster;
  private final Feed feed;
  private final ForeignWriter foreign;
  private final List<Job> jobs;

  Testbed(
      Path directory,
      FlinkCluster.Jars jars,
      CheckpointStore store,
      int taskManagers,
      List<String> serverFlags,
      Map<String, String> sinkOptions)
      throws IOException {
    cluster = new FlinkCluster(directory, jars, store, taskManagers);
    server = ServerProcess.start(serverFlags.toArray(String[]::new));
    sql = server.sql();
    proxy = FaultProxy.to("127.0.0.1", server.port());
    proxy.recordFrames(false);
    foreign = new ForeignWriter(sql);
    feed = new Feed(directory.resolve("feed"), sql, foreign);
    jobs = Arrays.stream(Pipeline.values()).map(pipeline -> new Job(cluster, pipeline)).toList();
    declareTables(sinkOptions);
  }

  ServerProcess server() {
    return server;
  }

  Feed feed() {
    return feed;
  }

  FaultProxy proxy() {
    return proxy;
  }

  FlinkCluster cluster() {
    return cluster;
  }

  List<Job> jobs() {
    return jobs;
  }

  void start() {
    cluster.awaitTaskManagers();
    jobs.forEach(job -> job.submit(2));
    feed.start(() -> jobs.stream().mapToLong(this::progress).max().orElseThrow());
    awaitProgress();
  }

  /** Waits until every job has completed another checkpoint and stored more rows. */
  void awaitProgress() {
    long[] checkpoints = jobs.stream().mapToLong(Job::completedCheckpoints).toArray();
    long[] stored = jobs.stream().mapToLong(this::progress).toArray();
    for (int i = 0; i < jobs.size(); i++) {
      Job job = jobs.get(i);
      long checkpointsBefore = checkpoints[i];
      long storedBefore = stored[i];
      Wait.until(
          job.pipeline().table() + " makes progress",
          () ->
              cluster.isHealthy()
                  && job.isRunning()
                  && progress(job) > storedBefore
                  && job.completedCheckpoints() > checkpointsBefore);
    }
  }

  /** Ends the feed, lets the jobs catch up, stops them, and checks what they stored. */
  Tally finish() {
    long fed = feed.finish();
    // Rows that never come are counted as lost.
    Wait.atMost(CATCH_UP, () -> jobs.stream().allMatch(job -> hasCaughtUp(job, fed)));
    jobs.forEach(Job::stop);
    return jobs.stream()
        .map(job -> Tally.of(job.pipeline(), fed, sql, System.err::println))
        .reduce(foreign.tally(), Tally::plus);
  }

  @Override
  public void close() {
    feed.abandon();
    cluster.close();
    proxy.close();
    server.close();
  }

  private boolean hasCaughtUp(Job job, long fed) {
    Pipeline pipeline = job.pipeline();
    return progress(job) >= fed
        && sql.queryLong("SELECT count_distinct(id) FROM " + pipeline.storedRows())
            >= pipeline.expectedRows(fed);
  }

  long progress(Job job) {
    String table = job.pipeline().table();
    return sql.tableExists(table)
        ? sql.queryLong(
            "SELECT " + job.pipeline().progress() + " FROM " + job.pipeline().storedRows())
        : 0;
  }

  private void declareTables(Map<String, String> sinkOptions) {
    String qwp =
        "'connector' = 'qwp', 'url' = '" + proxy.url() + "keepalive_interval_millis=1000;'";
    cluster.execute(
        """
        CREATE TABLE ids (id BIGINT NOT NULL) WITH ('connector' = 'filesystem', 'format' = 'csv',
          'path' = '%s', 'source.monitor-interval' = '300 ms');
        CREATE TABLE feed (%s) WITH (%s, 'scan.mode' = 'continuous', 'scan.recent-rows' = '3000');"""
            .formatted(feed.directory().toUri(), Pipeline.READ.columns(), qwp));
    String options =
        sinkOptions.entrySet().stream()
            .map(option -> ", '" + option.getKey() + "' = '" + option.getValue() + "'")
            .collect(Collectors.joining());
    for (Pipeline pipeline : Pipeline.values()) {
      String symbols = pipeline == Pipeline.UPSERT ? "" : ", 'sink.symbol-columns' = 'sym'";
      cluster.execute(
          "CREATE TABLE %s (%s) WITH (%s);"
              .formatted(pipeline.table(), pipeline.columns(), qwp + symbols + options));
    }
  }
}
