package io.qwp.suites.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The sinks' transaction logs below a directory, while no job runs. */
record LogDirectory(Path root) {
  long count() throws IOException {
    return logs().size();
  }

  /** Makes every log look as if it had been written that long ago. */
  void age(Duration age) throws IOException {
    for (Path log : logs()) {
      Files.setLastModifiedTime(log, FileTime.from(Instant.now().minus(age)));
    }
  }

  private List<Path> logs() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(file -> file.toString().endsWith(".log")).toList();
    }
  }
}
