package io.qwp.suites.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Programs that act on a process of the run. */
final class Commands {
  private Commands() {}

  static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Freezes a process, as a long garbage collection would, while the action runs. */
  static void whilePaused(long pid, Runnable action) {
    run("sh", "-c", "kill -STOP " + pid);
    try {
      action.run();
    } finally {
      run("sh", "-c", "kill -CONT " + pid);
    }
  }

  static String jcmd(long pid, String command) {
    return run(jdkTool("jcmd"), String.valueOf(pid), command);
  }

  static String run(String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException(String.join(" ", command) + " failed: " + output);
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
