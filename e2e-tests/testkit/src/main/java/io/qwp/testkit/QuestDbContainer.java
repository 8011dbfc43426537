package io.qwp.testkit;

import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.DockerImageName;

/** A real QuestDB in Docker. Testcontainers removes it when the JVM ends. */
final class QuestDbContainer {
  private static final int HTTP_PORT = 9000;

  private QuestDbContainer() {}

  /** Starts an image and returns its {@code host:port}. */
  static String start(String image) {
    GenericContainer<?> container = new GenericContainer<>(DockerImageName.parse(image));
    container.addExposedPort(HTTP_PORT);
    container.addEnv("QDB_TELEMETRY_ENABLED", "false");
    container.addEnv("QDB_DEV_MODE_ENABLED", "true");
    container.setWaitStrategy(Wait.forHttp("/ping").forStatusCode(204));
    container.start();
    return container.getHost() + ':' + container.getMappedPort(HTTP_PORT);
  }
}
