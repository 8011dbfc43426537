package io.qwp.suites.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pipeline on the cluster, through all its submissions. Each continues from the last. */
final class Job {
  private static final Pattern FAILED_AFTER_SAVEPOINT =
      Pattern.compile("A savepoint has been created at: (\\S+), but");

  private final FlinkCluster cluster;
  private final FlinkRest rest;
  private final Pipeline pipeline;
  private int submissions;
  private String id = "";
  private @Nullable String restorePath;

  Job(FlinkCluster cluster, Pipeline pipeline) {
    this.cluster = cluster;
    this.pipeline = pipeline;
    rest = cluster.rest();
  }

  Pipeline pipeline() {
    return pipeline;
  }

  void submit(int parallelism) {
    String name = pipeline.table() + '-' + ++submissions;
    cluster.execute(
        """
        SET 'pipeline.name' = '%s';
        SET 'parallelism.default' = '%d';
        %s;
        %s;"""
            .formatted(
                name,
                parallelism,
                restorePath == null
                    ? "RESET 'execution.state-recovery.path'"
                    : "SET 'execution.state-recovery.path' = '" + restorePath + "/_metadata'",
                pipeline.insert()));
    Wait.until(name + " is submitted", () -> cluster.isHealthy() && idOf(name).isPresent());
    id = idOf(name).orElseThrow();
  }

  /** Returns whether all tasks are deployed. Throws if the job has ended. */
  boolean isRunning() {
    String state = state();
    if (state.matches("FAILED|CANCELED|FINISHED")) {
      throw new IllegalStateException("Job %s of %s is %s".formatted(id, pipeline.table(), state));
    }
    return state.equals("RUNNING");
  }

  long completedCheckpoints() {
    return checkpoints().at("/counts/completed").asLong();
  }

  /** The time at which the job last began a restart, or 0. */
  long lastRestart() {
    return rest.get("/jobs/" + id).at("/timestamps/RESTARTING").asLong();
  }

  /**
   * Makes checkpoints fail after every task has taken its snapshot, by creating their metadata file
   * before the JobManager does.
   */
  void abortCheckpoints(int count) {
    Wait.until(
        "a checkpoint of " + pipeline.table() + " is aborted",
        () -> {
          long first = checkpoints().at("/history/0/id").asLong() + 2;
          for (long next = first; next < first + count; next++) {
            Files.createDirectories(checkpointPath(next).resolve("_metadata"));
          }
          Wait.until(
              "a later checkpoint completes",
              () -> checkpoints().at("/latest/completed/id").asLong() >= first + count);
          return checkpoints().at("/latest/failed/id").asLong() >= first;
        });
  }

  /** Stops with a savepoint. One fails if the job restarts meanwhile, so this tries again. */
  void stop() {
    Wait.until(pipeline.table() + " has stopped with a savepoint", () -> isRunning() && tryStop());
    Wait.until(pipeline.table() + " has finished", () -> state().equals("FINISHED"));
  }

  /** Cancels the job. The next submission starts from its last checkpoint. */
  void cancel() {
    rest.send("PATCH", "/jobs/" + id, Map.of());
    Wait.until(pipeline.table() + " is cancelled", () -> state().equals("CANCELED"));
    restorePath = checkpoints().at("/latest/completed/external_path").asText(restorePath);
  }

  private boolean tryStop() {
    JsonNode trigger = rest.send("POST", "/jobs/" + id + "/stop", Map.of("drain", false));
    String operation = "/jobs/" + id + "/savepoints/" + trigger.path("request-id").asText();
    Wait.until(
        "the savepoint ends",
        () -> !rest.get(operation).at("/status/id").asText().equals("IN_PROGRESS"));
    JsonNode location = rest.get(operation).at("/operation/location");
    restorePath = location.asText(restorePath);
    Matcher failed = FAILED_AFTER_SAVEPOINT.matcher(rest.get(operation).toString());
    if (failed.find()) {
      // Flink ends a job whose last commit fails. The savepoint holds that commit.
      Wait.until(pipeline.table() + " has failed", () -> state().equals("FAILED"));
      restorePath = failed.group(1);
      submit(2);
    }
    return location.isTextual();
  }

  private Path checkpointPath(long checkpoint) {
    return cluster.checkpointDirectory().resolve(id).resolve("chk-" + checkpoint);
  }

  private JsonNode checkpoints() {
    return rest.get("/jobs/" + id + "/checkpoints");
  }

  private String state() {
    return rest.get("/jobs/" + id + "/status").path("status").asText();
  }

  private Optional<String> idOf(String name) {
    return rest.get("/jobs/overview")
        .path("jobs")
        .valueStream()
        .filter(job -> job.path("name").asText().equals(name))
        .map(job -> job.path("jid").asText())
        .findAny();
  }
}
