package io.qwp.suites.packaging;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.suites.packaging.Project.Module;
import io.qwp.testkit.QwpServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Installs a release build into an empty repository, and uses it as a stranger would. */
@Tag("long")
@Timeout(value = 20, unit = MINUTES)
class ReleaseITCase {
  @TempDir private static Path scratch;
  private static Path repository;
  private static Project installed;

  @BeforeAll
  @Timeout(value = 20, unit = MINUTES)
  static void install() throws IOException {
    repository = scratch.resolve("repository");
    installed = Project.THIS.copyTo(scratch.resolve("first"));
    installed.release(repository, "install");
  }

  @ParameterizedTest
  @CsvSource({
    "client, qwp-client,",
    "flink, flink-connector-qwp, 2.3.0",
    "flink, flink-connector-qwp-1.20, 1.20.3",
    "beam, beam-io-qwp, 2.77.0"
  })
  void outsideProjectWritesAndReads(String name, String artifactId, String engineVersion)
      throws IOException {
    Path project = installed.root().resolve("e2e-tests/suites/src/test/outside").resolve(name);
    Path classPath = scratch.resolve(artifactId + ".txt");
    installed.maven(
        repository,
        "--file=" + project,
        "-Dqwp.artifact=" + artifactId,
        "-Dqwp.version=" + Project.VERSION,
        "-Dengine.version=" + engineVersion,
        "-Dmdep.outputFile=" + classPath,
        "compile",
        "dependency:build-classpath");
    QwpServer server = QwpServer.shared();
    String table = QwpServer.uniqueTable("outside");

    String output =
        Project.run(
            project,
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "--class-path=target/classes" + File.pathSeparator + Files.readString(classPath),
                "outside.Main",
                server.url() + "compression=zstd;",
                table));

    assertThat(server.rows(table, "SELECT sym, size FROM " + table))
        .containsExactly(List.of("ETH-USD", 3L));
    assertThat(output.lines()).contains("read ETH-USD 3");
    assertThat(Files.readString(classPath))
        .doesNotContain("io/netty/netty-codec-http/4.2", "questdb");
  }

  @Test
  void buildElsewhereGivesTheSameBytes() throws IOException {
    Project again = Project.THIS.copyTo(scratch.resolve("second"));

    again.release(repository, "package");

    for (Module module : Project.RELEASED) {
      for (String suffix : List.of("", "-sources", "-javadoc")) {
        assertSameBytes(again, module, suffix);
      }
    }
    assertSameBytes(again, Project.FLINK_2, "-sql");
    assertSameBytes(again, Project.FLINK_1_20, "-sql");
  }

  private static void assertSameBytes(Project again, Module module, String suffix)
      throws IOException {
    assertThat(Files.mismatch(installed.jar(module, suffix), again.jar(module, suffix)))
        .as("the first byte that differs in %s", again.jar(module, suffix))
        .isEqualTo(-1);
  }
}
