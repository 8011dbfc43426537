package io.qwp.suites.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.qwp.testkit.HttpSql;
import io.qwp.testkit.ManualPage;
import io.qwp.testkit.ServerProcess;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Types the manual's recipes into a cluster's SQL client, with the addresses of this run. */
final class RecipeJobs {
  private final FlinkCluster cluster;
  private final ServerProcess server;
  private final ManualPage page;

  RecipeJobs(FlinkCluster cluster, ServerProcess server) throws IOException {
    this.cluster = cluster;
    this.server = server;
    page = ManualPage.read("recipes.md");
    cluster.execute("SET 'parallelism.default' = '2';");
  }

  HttpSql questDb() {
    return server.sql();
  }

  ManualPage recipe(String heading) {
    return page.section(heading);
  }

  /** Runs a recipe's script, in which {@code placeholder} becomes {@code address}. */
  void submit(String heading, String placeholder, String address) {
    execute(
        String.join("", recipe(heading).examples("sql"))
            .replace("localhost:9000", "127.0.0.1:" + server.port())
            .replace(placeholder, address));
  }

  void execute(String statements) {
    cluster.awaitTaskManagers();
    cluster.execute(statements);
  }

  /** Waits for a condition, and fails early if a process dies or a statement is refused. */
  void await(String what, Callable<Boolean> condition) {
    Wait.until(what, () -> cluster.isHealthy() && condition.call());
  }

  /** Sends SIGKILL to the TaskManager that runs the jobs, and starts another. */
  void killTaskManager() {
    FlinkProcess taskManager = cluster.busiestTaskManager();
    taskManager.kill();
    cluster.replace(taskManager);
  }

  /** Waits for two more checkpoints, by when every row so far is committed, and ends the jobs. */
  void finish() {
    for (String id : runningJobs()) {
      long before = completedCheckpoints(id);
      await("two more checkpoints complete", () -> completedCheckpoints(id) >= before + 2);
      cluster.rest().send("PATCH", "/jobs/" + id, Map.of());
    }
    await("the jobs are cancelled", () -> runningJobs().isEmpty());
  }

  static void check(String what, Object actual, Object expected) {
    if (!actual.equals(expected)) {
      throw new IllegalStateException(
          "%s: expected %.500s, but got %.500s".formatted(what, expected, actual));
    }
  }

  private long completedCheckpoints(String job) {
    return cluster.rest().get("/jobs/" + job + "/checkpoints").at("/counts/completed").asLong();
  }

  private List<String> runningJobs() {
    JsonNode jobs = cluster.rest().get("/jobs").path("jobs");
    return jobs.valueStream()
        .filter(job -> !job.path("status").asText().matches("FINISHED|CANCELED|FAILED"))
        .map(job -> job.path("id").asText())
        .toList();
  }
}
