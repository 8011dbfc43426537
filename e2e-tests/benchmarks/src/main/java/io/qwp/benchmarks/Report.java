package io.qwp.benchmarks;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;

/** Results as a Markdown table and as JSON. */
final class Report {
  private static final String LINE =
      "| %-22s | %-8s | %-16s | %11s | %11s | %6s | %8s | %8s | %6s | %15s |%n";

  private Report() {}

  static String table(List<Result> results) {
    StringBuilder table = new StringBuilder();
    table.append(
        LINE.formatted(
            "case",
            "shape",
            "fastest peer",
            "rows/s",
            "peer rows/s",
            "ratio",
            "CPU ns",
            "peer CPU",
            "ratio",
            "server CPU ns"));
    table.append(table.toString().replaceAll("[^|\\r\\n]", "-"));
    for (Result result : results) {
      table.append(
          LINE.formatted(
              result.caseName(),
              result.shape(),
              result.peerName(),
              whole(result.ours().rowsPerSecond()),
              whole(result.peer().rowsPerSecond()),
              ratio(result.speedRatio()),
              whole(result.ours().cpuNanosPerRow()),
              whole(result.peer().cpuNanosPerRow()),
              ratio(result.cpuRatio()),
              whole(result.ours().serverCpuNanosPerRow())
                  + " / "
                  + whole(result.peer().serverCpuNanosPerRow())));
    }
    return table.toString();
  }

  static ArrayNode json(List<Result> results) {
    ArrayNode list = JsonNodeFactory.instance.arrayNode();
    for (Result result : results) {
      ObjectNode entry =
          list.addObject()
              .put("case", result.caseName())
              .put("shape", result.shape().toString())
              .put("rows", result.rows());
      put(entry.putObject("ours"), result.ours());
      put(entry.putObject("peer").put("name", result.peerName()), result.peer());
    }
    return list;
  }

  private static void put(ObjectNode node, Speed measurement) {
    node.put("rowsPerSecond", Math.round(measurement.rowsPerSecond()))
        .put("cpuNanosPerRow", Math.round(measurement.cpuNanosPerRow()))
        .put("serverCpuNanosPerRow", Math.round(measurement.serverCpuNanosPerRow()));
  }

  private static String whole(double value) {
    return String.format(Locale.ROOT, "%,.0f", value);
  }

  private static String ratio(double value) {
    return String.format(Locale.ROOT, "%.1fx", value);
  }
}
