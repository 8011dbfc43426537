package io.qwp.beam;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.qwp.client.config.QwpConfig;
import io.qwp.testkit.QwpServer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged client in a JVM that has only Netty 4.1, and Beam's zstd-jni. */
class OldNettyITCase {

  @Test
  void writesAndReadsCompressedRowsBesideBeamsLibraries(@TempDir Path directory) throws Exception {
    assumeTrue(
        locationOf(QwpConfig.class).toString().endsWith(".jar"),
        "Netty is relocated when the client is packaged");
    Path oldNetty = locationOf(getClass()).resolveSibling("old-netty").resolve("*");
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(
                entry ->
                    !Path.of(entry)
                        .getFileName()
                        .toString()
                        .matches("(netty|flink|beam-runners-flink)-.*"))
            .collect(Collectors.joining(File.pathSeparator, oldNetty + File.pathSeparator, ""));
    Path output = directory.resolve("output");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    Process child =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                RoundTrip.class.getName(),
                QwpServer.shared().url(),
                QwpServer.uniqueTable("netty"))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      child.waitFor();
    } finally {
      child.destroyForcibly();
    }

    assertThat(Files.readString(output)).contains("1000 rows beside Netty 4.1.", "zstd-jni-1.5.6");
  }

  private static Path locationOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  static final class RoundTrip {
    public static void main(String[] args) throws Exception {
      Pipelines.write(QwpIO.<Row>write().withUrl(args[0]).to(args[1]), Pipelines.ticks(1000));
      int rows =
          Pipelines.read(QwpIO.read().withUrl(args[0] + "compression=zstd;").from(args[1])).size();
      String netty = io.netty.util.Version.identify().get("netty-transport").artifactVersion();
      String zstd =
          com.github.luben.zstd.util.Native.isLoaded()
              ? locationOf(com.github.luben.zstd.Zstd.class).toString()
              : "no zstd";
      System.out.println(rows + " rows beside Netty " + netty + " and " + zstd);
    }
  }
}
