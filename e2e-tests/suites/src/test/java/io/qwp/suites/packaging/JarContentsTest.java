package io.qwp.suites.packaging;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.suites.packaging.Project.Module;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Reads the jars that this build has packaged. */
class JarContentsTest {
  private static final List<Module> FLINK_LINES = List.of(Project.FLINK_2, Project.FLINK_1_20);
  private static final String FACTORIES =
      "META-INF/services/org.apache.flink.table.factories.Factory";
  private static final List<String> LICENCES =
      List.of(
          "META-INF/LICENSE",
          "META-INF/NOTICE",
          "META-INF/FastDoubleParser-LICENSE",
          "META-INF/FastDoubleParser-ThirdParty-LICENSE",
          "META-INF/Schubfach-LICENSE");
  private static final String ZSTD_LIBRARY = "(linux|darwin|win|freebsd)/\\w+/libzstd-jni-[^/]+";

  @ParameterizedTest
  @FieldSource("FLINK_LINES")
  void selfContainedJarHoldsOnlyOurPackagesAndZstd(Module line) throws IOException {
    Map<String, String> jar = read(Project.THIS.jar(line, "-sql"));

    assertThat(jar.keySet())
        .contains(
            "io/qwp/flink/sink/QwpSink.class",
            "io/qwp/client/QwpSender.class",
            "io/qwp/client/shaded/jackson/core/JsonParser.class",
            "com/github/luben/zstd/Zstd.class")
        .anyMatch(name -> name.matches(ZSTD_LIBRARY))
        .filteredOn(
            name -> !name.matches("(io/qwp/(client|flink)|com/github/luben/zstd)/.*\\.class"))
        .filteredOn(name -> !name.matches(ZSTD_LIBRARY))
        .filteredOn(name -> !name.equals(FACTORIES))
        .containsExactlyInAnyOrderElementsOf(LICENCES);
    assertThat(jar.get(FACTORIES).lines())
        .contains("io.qwp.flink.table.QwpDynamicTableFactory")
        .allSatisfy(name -> assertThat(jar.keySet()).contains(name.replace('.', '/') + ".class"));
  }

  @ParameterizedTest
  @FieldSource("FLINK_LINES")
  void thinJarBundlesNothing(Module line) throws IOException {
    assertThat(read(Project.THIS.jar(line, "")).keySet())
        .contains("META-INF/LICENSE", FACTORIES)
        .allMatch(name -> name.matches("(META-INF|io/qwp/flink)/.*"));
  }

  @Test
  void clientJarBundlesOnlyRelocatedLibraries() throws IOException {
    Map<String, String> jar = read(Project.THIS.jar(Project.CLIENT, ""));

    assertThat(jar.keySet())
        .filteredOn(name -> !name.matches("(io/qwp/client/.*|module-info)\\.class"))
        .containsExactlyInAnyOrderElementsOf(LICENCES);
    assertThat(jar.values()).noneMatch(content -> content.contains("com/fasterxml/"));
  }

  /** Returns the files by name, with a character for each byte. */
  private static Map<String, String> read(Path jar) throws IOException {
    Map<String, String> files = new HashMap<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.isDirectory()) {
          try (InputStream in = zip.getInputStream(entry)) {
            files.put(entry.getName(), new String(in.readAllBytes(), ISO_8859_1));
          }
        }
      }
    }
    return files;
  }
}
