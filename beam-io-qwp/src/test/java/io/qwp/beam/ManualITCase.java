package io.qwp.beam;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.qwp.beam.providers.QwpReadSchemaTransformProvider;
import io.qwp.beam.providers.QwpWriteSchemaTransformProvider;
import io.qwp.testkit.ManualPage;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the Java examples of the manual's page, in order. */
class ManualITCase {
  private static final String CLASS =
      """
      import io.qwp.beam.*;
      import java.time.*;
      import java.util.*;
      import org.apache.beam.sdk.*;
      import org.apache.beam.sdk.extensions.sql.*;
      import org.apache.beam.sdk.schemas.Schema;
      import org.apache.beam.sdk.schemas.logicaltypes.*;
      import org.apache.beam.sdk.transforms.*;
      import org.apache.beam.sdk.values.*;
      public class Examples { %s }
      """;

  private final ManualPage page = ManualPage.read("beam.md");

  ManualITCase() throws IOException {}

  @Test
  void everyExampleRuns(@TempDir Path directory) throws Exception {
    List<String> examples = page.examples("java");
    assertThat(examples).hasSizeGreaterThan(4);
    // The first example makes the rows that the others write.
    String trades = examples.get(0).substring(0, examples.get(0).indexOf("trades.apply("));
    String methods =
        IntStream.range(0, examples.size())
            .mapToObj(
                i ->
                    "public static void example%d(Pipeline pipeline, String url) { %s %s }"
                        .formatted(i, i == 0 ? "" : trades, examples.get(i)))
            .collect(Collectors.joining("\n"));

    ClassLoader original = Thread.currentThread().getContextClassLoader();
    try (QwpServer server = QwpServer.start();
        URLClassLoader loader = ManualPage.compile(CLASS.formatted(methods), directory)) {
      Thread.currentThread().setContextClassLoader(loader);
      for (int i = 0; i < examples.size(); i++) {
        Pipeline pipeline = Pipelines.direct("--blockOnRun=false");
        loader
            .loadClass("Examples")
            .getMethod("example" + i, Pipeline.class, String.class)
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
    } finally {
      Thread.currentThread().setContextClassLoader(original);
    }
  }

  @Test
  void theTablesListEverySettingAndOptionAndNoOther() {
    List<String> settings =
        Stream.of(QwpTransform.class, QwpIO.Read.class, QwpIO.ReadAll.class, QwpIO.Write.class)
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
        matches("(?m)^\\| `(?:with|to|from)[^|]*\\|([^|]*)", page.text())
            .collect(Collectors.joining());

    assertThat(matches("`(with[A-Z]\\w+)", page.text())).hasSameElementsAs(settings);
    assertThat(matches("`(\\w+)`", optionCells)).hasSameElementsAs(options);
  }

  private static Stream<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
  }
}
