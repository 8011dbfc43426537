package io.qwp.suites.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One of Flink's JVMs, with its output in a file. It ends with this JVM at the latest. */
final class FlinkProcess {
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-Xmx768m",
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          // For Footprint: direct memory is counted, and soft references keep no class loader.
          "-XX:NativeMemoryTracking=summary",
          "-XX:SoftRefLRUPolicyMSPerMB=0",
          // Also for Footprint: neither the JDK nor Flink's own Netty hoards direct buffers.
          "-Djdk.nio.maxCachedBufferSize=0",
          "-Dorg.apache.flink.shaded.netty4.io.netty.allocator.type=unpooled",
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/java.util=ALL-UNNAMED",
          "-Dorg.slf4j.simpleLogger.showDateTime=true",
          "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
          "-Dorg.slf4j.simpleLogger.showShortLogName=true");

  private final String name;
  private final Path log;
  private final Process process;

  /** The directory holds {@code config.yaml}, and takes the log and the temporary files. */
  FlinkProcess(String name, Path directory, String classPath, String... mainAndArguments) {
    this.name = name;
    log = directory.resolve(name + ".log");
    List<String> command = new ArrayList<>(List.of(Commands.jdkTool("java")));
    command.addAll(JVM_OPTIONS);
    command.addAll(List.of("-Djava.io.tmpdir=" + directory.resolve("tmp"), "-cp", classPath));
    command.addAll(List.of(mainAndArguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    builder.environment().put("FLINK_CONF_DIR", directory.toString());
    try {
      Files.createDirectories(directory.resolve("tmp"));
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
  }

  String name() {
    return name;
  }

  long pid() {
    return process.pid();
  }

  void type(String text) {
    try {
      process.getOutputStream().write(text.getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void requireAlive() {
    if (!process.isAlive()) {
      throw new IllegalStateException(
          "%s exited with %d; see %s".formatted(name, process.exitValue(), log));
    }
  }

  void requireNoOutput(String text) throws IOException {
    if (new String(Files.readAllBytes(log), UTF_8).contains(text)) {
      throw new IllegalStateException("%s printed %s; see %s".formatted(name, text, log));
    }
  }

  /** Sends SIGTERM and waits for the end. */
  void stop() {
    process.destroy();
    process.onExit().join();
  }

  /** Sends SIGKILL and waits for the end. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }
}
