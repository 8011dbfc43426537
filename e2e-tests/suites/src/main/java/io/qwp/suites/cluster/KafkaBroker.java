package io.qwp.suites.cluster;

import io.qwp.testkit.StablePorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One Kafka broker in KRaft mode, on loopback, and Kafka's own console producer. */
final class KafkaBroker implements AutoCloseable {
  private static final String CLUSTER_ID = "cXdwLXJlY2lwZXMtdGVzdA";

  private final Path directory;
  private final String classPath;
  private final String address = "127.0.0.1:" + StablePorts.next();
  private final List<FlinkProcess> processes = new ArrayList<>();

  KafkaBroker(Path directory, String classPath) throws IOException {
    this.directory = directory;
    this.classPath = classPath;
    String config =
        Files.writeString(
                directory.resolve("kafka.properties"),
                """
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://%s,CONTROLLER://127.0.0.1:%d
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@127.0.0.1:%2$d
                log.dirs=%s
                num.partitions=2
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                """
                    .formatted(address, StablePorts.next(), directory.resolve("kafka-data")))
            .toString();
    Commands.run(
        Commands.jdkTool("java"),
        "-cp",
        classPath,
        "kafka.tools.StorageTool",
        "format",
        "--cluster-id",
        CLUSTER_ID,
        "--config",
        config);
    start("kafka", "kafka.Kafka", config);
    Wait.until(
        "Kafka has started",
        () -> {
          processes.get(0).requireAlive();
          return Files.readString(directory.resolve("kafka.log")).contains("Kafka Server started");
        });
  }

  String address() {
    return address;
  }

  /** Each line that is typed into the producer is a message. The first creates the topic. */
  FlinkProcess producer(String topic) {
    return start(
        "producer-" + topic,
        "kafka.tools.ConsoleProducer",
        "--bootstrap-server",
        address,
        "--topic",
        topic,
        "--timeout",
        "10",
        "--message-send-max-retries",
        "1000");
  }

  /** Whether each of the topic's partitions exists. */
  boolean hasTopic(String topic) {
    return Files.isDirectory(directory.resolve("kafka-data").resolve(topic + "-1"));
  }

  @Override
  public void close() {
    processes.forEach(FlinkProcess::kill);
  }

  private FlinkProcess start(String name, String... mainAndArguments) {
    processes.add(new FlinkProcess(name, directory, classPath, mainAndArguments));
    return processes.get(processes.size() - 1);
  }
}
