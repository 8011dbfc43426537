package io.qwp.suites.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.qwp.testkit.StablePorts;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A JobManager, TaskManagers and Flink's SQL client, each in a JVM of its own. */
final class FlinkCluster implements AutoCloseable {
  /** A cluster's class path, and the jars in its {@code lib/} folder or submitted as user jars. */
  record Jars(String classPath, List<Path> userJars) {
    static Jars withLibJar(String flink, Path connector) {
      return new Jars(flink + File.pathSeparator + connector, List.of());
    }

    static Jars withUserJar(String flink, Path connector) {
      return new Jars(flink, List.of(connector));
    }
  }

  private final Path directory;
  private final Jars jars;
  private final CheckpointStore store;
  private final FlinkRest rest;
  private final FlinkProcess jobManager;
  private final FlinkProcess sqlClient;
  private final List<FlinkProcess> taskManagers = new ArrayList<>();
  private int startedTaskManagers;

  FlinkCluster(Path directory, Jars jars, CheckpointStore store, int taskManagerCount)
      throws IOException {
    this.directory = directory;
    this.jars = jars;
    this.store = store;
    int restPort = StablePorts.next();
    rest = new FlinkRest(restPort);
    writeConfig(restPort);
    jobManager =
        start(
            "jobmanager",
            "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
            "--configDir",
            directory.toString());
    sqlClient =
        start(
            "sql-client",
            "org.apache.flink.table.client.SqlClient",
            "embedded",
            "--history",
            directory.resolve("sql-history").toString());
    jars.userJars().forEach(jar -> execute("ADD JAR '" + jar.toUri() + "';"));
    Wait.until(
        "the JobManager answers", () -> isHealthy() && rest.get("/overview").has("taskmanagers"));
    for (int i = 0; i < taskManagerCount; i++) {
      startTaskManager();
    }
  }

  FlinkRest rest() {
    return rest;
  }

  Path checkpointDirectory() {
    return Path.of(store.checkpoints());
  }

  boolean hasLocalCheckpoints() {
    return store.isLocal();
  }

  /** The processes that run the connector's code for jobs. */
  List<FlinkProcess> servers() {
    return Stream.concat(Stream.of(jobManager), taskManagers.stream()).toList();
  }

  /** Types statements into the SQL client. {@link #isHealthy} reports their errors. */
  void execute(String statements) {
    sqlClient.type(statements + '\n');
  }

  /** Returns true, or throws what is wrong. For use in conditions, so that they fail early. */
  boolean isHealthy() throws IOException {
    servers().forEach(FlinkProcess::requireAlive);
    sqlClient.requireAlive();
    sqlClient.requireNoOutput("[ERROR]");
    return true;
  }

  void awaitTaskManagers() {
    Wait.until(
        "the TaskManagers have registered",
        () -> isHealthy() && taskManagers.stream().allMatch(this::isRegistered));
  }

  /** Waits for all TaskManagers, and returns the one with most slots in use. */
  FlinkProcess busiestTaskManager() {
    awaitTaskManagers();
    return taskManagers.stream().min(Comparator.comparingInt(this::freeSlots)).orElseThrow();
  }

  boolean isRegistered(FlinkProcess taskManager) {
    return registration(taskManager).isPresent();
  }

  /** Starts a TaskManager in place of one that has ended. */
  void replace(FlinkProcess taskManager) {
    taskManagers.remove(taskManager);
    startTaskManager();
  }

  @Override
  public void close() {
    sqlClient.kill();
    servers().forEach(FlinkProcess::kill);
  }

  private int freeSlots(FlinkProcess taskManager) {
    return registration(taskManager)
        .map(entry -> entry.path("freeSlots").asInt())
        .orElse(Integer.MAX_VALUE);
  }

  private Optional<JsonNode> registration(FlinkProcess taskManager) {
    return rest.get("/taskmanagers")
        .path("taskmanagers")
        .valueStream()
        .filter(entry -> entry.path("id").asText().equals(taskManager.name()))
        .findAny();
  }

  private void startTaskManager() {
    String name = "taskmanager-" + ++startedTaskManagers;
    taskManagers.add(
        start(
            name,
            "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
            "--configDir",
            directory.toString(),
            "-D",
            "taskmanager.resource-id=" + name));
  }

  private FlinkProcess start(String name, String... mainAndArguments) {
    return new FlinkProcess(name, directory, jars.classPath(), mainAndArguments);
  }

  private void writeConfig(int restPort) throws IOException {
    Path config = directory.resolve("config.yaml");
    try (InputStream fixed = FlinkCluster.class.getResourceAsStream("config.yaml")) {
      Files.copy(requireNonNull(fixed), config);
    }
    Files.write(
        config,
        List.of(
            "rest.port: " + restPort,
            "jobmanager.rpc.port: " + StablePorts.next(),
            "execution.checkpointing.dir: " + store.checkpoints(),
            "execution.checkpointing.savepoint-dir: " + store.savepoints()),
        StandardOpenOption.APPEND);
    Files.write(config, store.config(), StandardOpenOption.APPEND);
  }
}
