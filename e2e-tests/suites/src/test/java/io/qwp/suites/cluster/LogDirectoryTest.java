package io.qwp.suites.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogDirectoryTest {
  @Test
  void onlyAReceiptOfItsOwnWriterCoversALog(@TempDir Path root) throws IOException {
    for (String name :
        List.of("a/v1-9.log", "a/v1-10.log", "a/v1-10.receipt", "a/v1-11.log", "b/v1-1.log")) {
      Files.createDirectories(root.resolve(name).getParent());
      Files.createFile(root.resolve(name));
    }

    LogDirectory logs = new LogDirectory(root);

    assertThat(logs.count()).isEqualTo(4);
    assertThat(logs.countCommitted()).isEqualTo(2);
  }
}
