package io.qwp.suites.cluster;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * Where a cluster keeps checkpoints, savepoints and the sinks' logs.
 *
 * @param config the lines that Flink's configuration needs for it
 */
record CheckpointStore(URI root, List<String> config) {
  static CheckpointStore local(Path directory) {
    return new CheckpointStore(directory.toUri(), List.of());
  }

  /** A bucket of an S3 server on loopback, through whichever of Flink's plugins is installed. */
  static CheckpointStore s3(int port) {
    return new CheckpointStore(
        URI.create("s3://flink/" + UUID.randomUUID() + "/"),
        List.of(
            "s3.endpoint: http://127.0.0.1:" + port,
            "s3.endpoint.region: us-east-1",
            "s3.path.style.access: true",
            "s3.access-key: test",
            "s3.secret-key: test"));
  }

  boolean isLocal() {
    return "file".equals(root.getScheme());
  }

  URI checkpoints() {
    return root.resolve("checkpoints");
  }

  URI savepoints() {
    return root.resolve("savepoints");
  }
}
