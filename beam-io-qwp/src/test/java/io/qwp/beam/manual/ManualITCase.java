package io.qwp.beam.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.qwp.beam.AsOfLookup;
import io.qwp.beam.Pipelines;
import io.qwp.beam.QwpIO;
import io.qwp.beam.QwpTransform;
import io.qwp.beam.providers.QwpReadSchemaTransformProvider;
import io.qwp.beam.providers.QwpWriteSchemaTransformProvider;
import io.qwp.testkit.ManualPage;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the Java examples of the manual's Beam pages, in order. */
class ManualITCase {
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*;$");

  private final ManualPage page =
      new ManualPage(
          ManualPage.read("beam.md").text()
              + ManualPage.read("beam-writing.md").text()
              + ManualPage.read("beam-reading.md").text());

  ManualITCase() throws IOException {}

  @Test
  void everyExampleRuns(@TempDir Path directory) throws Exception {
    List<String> examples = page.examples("java");
    assertThat(examples).hasSizeGreaterThan(4);
    // The first example defines the collection that some of the others write.
    String trades = examples.get(0).substring(0, examples.get(0).indexOf("trades.apply("));

    try (QwpServer server = QwpServer.start()) {
      for (int i = 0; i < examples.size(); i++) {
        Class<?> example =
            compile(
                "Example" + i,
                (i > 0 && examples.get(i).contains("trades.apply(") ? trades : "")
                    + examples.get(i),
                directory);
        Pipeline pipeline = Pipelines.direct("--blockOnRun=false");
        example
            .getMethod("build", Pipeline.class, String.class)
            .invoke(null, pipeline, server.url());
        PipelineResult result = pipeline.run();
        if (examples.get(i).contains("withContinuousReading")) {
          await()
              .atMost(Duration.ofMinutes(1))
              .until(() -> result.metrics().allMetrics().getGauges().iterator().hasNext());
          result.cancel();
        } else {
          result.waitUntilFinish();
          assertThat(
                  Pipelines.counter(result, "rowsRead") + Pipelines.counter(result, "rowsWritten"))
              .as(examples.get(i))
              .isPositive();
        }
      }
    }
  }

  @Test
  void theTablesListEverySettingAndOptionAndNoOther() throws IOException {
    List<String> settings =
        Stream.of(
                QwpTransform.class,
                QwpIO.Read.class,
                QwpIO.ReadAll.class,
                QwpIO.Write.class,
                AsOfLookup.class)
            .flatMap(type -> Stream.of(type.getDeclaredMethods()))
            .filter(method -> Modifier.isPublic(method.getModifiers()))
            .map(Method::getName)
            .filter(name -> name.startsWith("with"))
            .toList();
    List<String> options =
        Stream.of(new QwpReadSchemaTransformProvider(), new QwpWriteSchemaTransformProvider())
            .flatMap(provider -> provider.configurationSchema().getFieldNames().stream())
            .toList();
    String optionCells =
        matches("(?m)^\\| `(?:with|to|from)[^|\\n]*\\|([^|\\n]*)\\|[^|\\n]*\\|", page.text())
            .collect(Collectors.joining());

    assertThat(matches("`(with[A-Z]\\w+)", page.text())).hasSameElementsAs(settings);
    // The options that only other SDKs have are on their page, with a meaning and no method.
    String portable =
        ManualPage.read("beam-python.md")
            .text()
            .replaceAll("(?s).*further options:|The Python package takes.*", "");
    assertThat(
            Stream.concat(matches("`(\\w+)`", optionCells), matches("(?m)^\\| `(\\w+)`", portable)))
        .hasSameElementsAs(options);
  }

  /** Loads the example beside this class, where Beam finds its records to deserialize them. */
  private static Class<?> compile(String name, String example, Path parent) throws Exception {
    String imports =
        IMPORT.matcher(example).results().map(MatchResult::group).collect(Collectors.joining());
    String source =
        "package %s; %s class %s { public static void build(%s pipeline, String url) { %s } }"
            .formatted(
                ManualITCase.class.getPackageName(),
                imports,
                name,
                Pipeline.class.getName(),
                IMPORT.matcher(example).replaceAll(""));
    Path directory = Files.createDirectory(parent.resolve(name));
    ManualPage.compile(source, directory).close();
    try (DirectoryStream<Path> classes = Files.newDirectoryStream(directory, "*.class")) {
      for (Path file : classes) {
        MethodHandles.lookup().defineClass(Files.readAllBytes(file));
      }
    }
    return Class.forName(ManualITCase.class.getPackageName() + "." + name);
  }

  private static Stream<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
  }
}
