package io.qwp.suites.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.qwp.testkit.QwpServer;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.Logger;

/** Runs the client's packaged jars as programs do: on the module path, and with {@code -jar}. */
class ClientJarsITCase {
  private static final Path CLIENT = Project.THIS.jar(Project.CLIENT, "");

  /** Names the home of a second JDK to run the programs on, such as the newest. */
  private static final String OTHER_JDK = "QWP_TEST_OTHER_JDK";

  @TempDir private static Path classes;

  private final QwpServer server = QwpServer.shared();

  static Stream<String> javaHomes() {
    return Stream.of(System.getProperty("java.home"), System.getenv(OTHER_JDK))
        .filter(home -> home != null && !home.isBlank());
  }

  @BeforeAll
  static void compileTheApplication() throws Exception {
    Path descriptor =
        Files.writeString(
            classes.resolve("module-info.java"),
            "module app { requires io.qwp.client; opens app to io.qwp.client; }");
    Project.run(
        Project.THIS.root().resolve("e2e-tests/suites/src/test/outside/module"),
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "javac").toString(),
            "--release=17",
            "--module-path=" + libraries(),
            "-d",
            classes.toString(),
            descriptor.toString(),
            "app/Main.java"));
  }

  @ParameterizedTest
  @MethodSource("javaHomes")
  void aModularApplicationWritesAndReads(String javaHome) throws Exception {
    for (String compression : List.of("raw", "zstd")) {
      String output =
          java(
              javaHome,
              "--module-path=" + classes + File.pathSeparator + libraries(),
              "--module=app/app.Main",
              server.url() + "compression=" + compression,
              QwpServer.uniqueTable("modular"));

      assertThat(output.lines())
          .contains(
              "[Trade[sym=ETH-USD, size=3, time=1970-01-01T00:00:00Z]]",
              "10000 rows, compressed: " + compression.equals("zstd"));
    }
  }

  @ParameterizedTest
  @MethodSource("javaHomes")
  void theCheckJarRunsByItself(String javaHome) throws IOException {
    String jar = Project.THIS.jar(Project.CLIENT, "-check").toString();

    assertThat(java(javaHome, "-jar", jar, server.url()))
        .contains("Results can be compressed", "No guarantee failed.")
        .doesNotContain("SLF4J", "WARNING");
  }

  private static String java(String javaHome, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(javaHome, "bin", "java").toString());
    command.add("-XX:TieredStopAtLevel=1");
    command.addAll(List.of(arguments));
    return Project.run(classes, command);
  }

  /** The client and the two dependencies that its POM gives to users. */
  private static String libraries() throws URISyntaxException {
    StringJoiner path = new StringJoiner(File.pathSeparator).add(CLIENT.toString());
    for (Class<?> library : List.of(Zstd.class, Logger.class)) {
      path.add(
          Path.of(library.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    return path.toString();
  }
}
