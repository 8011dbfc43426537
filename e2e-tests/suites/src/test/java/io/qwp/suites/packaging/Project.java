package io.qwp.suites.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A source tree of this project. A test builds only a copy. */
record Project(Path root) {
  static final Project THIS = new Project(Path.of(System.getProperty("qwp.root.dir")));
  static final String VERSION = System.getProperty("qwp.version");

  static final Module CLIENT = new Module("qwp-client", "qwp-client");
  static final Module FLINK_2 = new Module("flink-connector-qwp", "flink-connector-qwp");
  static final Module FLINK_1_20 =
      new Module("flink-connector-qwp/flink-1.20", "flink-connector-qwp-1.20");
  static final Module BEAM = new Module("beam-io-qwp", "beam-io-qwp");
  static final List<Module> RELEASED = List.of(CLIENT, FLINK_2, FLINK_1_20, BEAM);

  record Module(String directory, String artifactId) {}

  /** The suffix is empty, or a classifier after a hyphen. */
  Path jar(Module module, String suffix) {
    return root.resolve(module.directory())
        .resolve("target/" + module.artifactId() + '-' + VERSION + suffix + ".jar");
  }

  /** Copies what Git does not ignore. */
  Project copyTo(Path copy) throws IOException {
    for (String name :
        run(root, List.of("git", "ls-files", "-zco", "--exclude-standard")).split("\0")) {
      if (Files.exists(root.resolve(name))) {
        Files.createDirectories(copy.resolve(name).getParent());
        Files.copy(root.resolve(name), copy.resolve(name));
      }
    }
    return new Project(copy);
  }

  /** Runs Maven, which writes only to the given repository and also reads the user's. */
  void maven(Path repository, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(root.resolve("mvnw").toString(), "-B", "-q"));
    command.add("-Dmaven.repo.local=" + repository);
    command.add("-Dmaven.repo.local.tail=" + System.getProperty("localRepository"));
    command.addAll(List.of(arguments));
    run(root, command);
  }

  /** Builds the released modules as a release does, but without lint and tests. */
  void release(Path repository, String goal) throws IOException {
    List<String> all = new ArrayList<>(List.of("-Prelease", "-Dquick", "-Dmaven.test.skip", goal));
    RELEASED.forEach(module -> all.addAll(List.of("-pl", module.directory())));
    all.add("-am");
    maven(repository, all.toArray(String[]::new));
  }

  /** Returns what a command prints. It must succeed. */
  static String run(Path directory, List<String> command) throws IOException {
    Process process =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true).start();
    try {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as("%s:%n%s", command, output).isZero();
      return output;
    } finally {
      process.destroyForcibly();
    }
  }
}
