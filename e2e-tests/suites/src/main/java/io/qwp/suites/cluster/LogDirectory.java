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
    return files(".log").size();
  }

  /** Counts the logs that a receipt of their writer covers. */
  long countCommitted() throws IOException {
    List<Path> receipts = files(".receipt");
    return files(".log").stream()
        .filter(log -> receipts.stream().anyMatch(receipt -> covers(receipt, log)))
        .count();
  }

  /** Makes every log look as if it had been written that long ago. */
  void age(Duration age) throws IOException {
    for (Path log : files(".log")) {
      Files.setLastModifiedTime(log, FileTime.from(Instant.now().minus(age)));
    }
  }

  private List<Path> files(String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(file -> file.toString().endsWith(suffix)).toList();
    }
  }

  private static boolean covers(Path receipt, Path log) {
    return log.resolveSibling(receipt.getFileName()).equals(receipt)
        && sequence(receipt) >= sequence(log);
  }

  private static long sequence(Path file) {
    return Long.parseLong(file.getFileName().toString().replaceAll("^v1-|\\..*", ""));
  }
}
