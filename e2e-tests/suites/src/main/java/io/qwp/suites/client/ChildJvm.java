package io.qwp.suites.client;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Commands for small JVMs that start quickly, on this one's class path. */
final class ChildJvm {
  private ChildJvm() {}

  static ProcessBuilder command(int heapMegabytes, Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Xmx" + heapMegabytes + "m");
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }
}
