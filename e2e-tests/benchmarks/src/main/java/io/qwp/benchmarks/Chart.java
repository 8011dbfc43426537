package io.qwp.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;

/**
 * Draws the JSON report as SVG: for each result, our rows per second as a multiple of the peer's.
 */
final class Chart {
  private static final int WIDTH = 760;
  private static final int LABEL_WIDTH = 170;
  private static final int LONGEST_BAR = 380;
  private static final int ROW_HEIGHT = 26;
  private static final int TOP = 40;

  private Chart() {}

  static String svg(JsonNode results) {
    double unit =
        LONGEST_BAR / results.valueStream().mapToDouble(Chart::ratio).reduce(1, Math::max);
    int height = TOP + results.size() * ROW_HEIGHT + 10;
    StringBuilder svg = new StringBuilder();
    add(
        svg,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>",
        WIDTH,
        height);
    add(svg, "<rect width='%d' height='%d' fill='white'/>", WIDTH, height);
    add(
        svg,
        "<text x='%d' y='22' font-weight='bold'>Rows per second, as a multiple of the fastest peer (grey)</text>",
        LABEL_WIDTH);
    int y = TOP;
    for (JsonNode result : results) {
      double length = ratio(result) * unit;
      add(
          svg,
          "<text x='%d' y='%d' text-anchor='end'>%s, %s</text>",
          LABEL_WIDTH - 8,
          y + 14,
          result.get("case").asText(),
          result.get("shape").asText());
      add(
          svg,
          "<rect x='%d' y='%d' width='%.0f' height='13' fill='#2b6cb0'/>",
          LABEL_WIDTH,
          y,
          length);
      add(
          svg,
          "<rect x='%d' y='%d' width='%.0f' height='6' fill='#a0aec0'/>",
          LABEL_WIDTH,
          y + 14,
          unit);
      add(
          svg,
          "<text x='%.0f' y='%d'>%.1fx %s</text>",
          LABEL_WIDTH + Math.max(length, unit) + 8,
          y + 14,
          ratio(result),
          result.at("/peer/name").asText());
      y += ROW_HEIGHT;
    }
    return svg.append("</svg>\n").toString();
  }

  private static double ratio(JsonNode result) {
    return result.at("/ours/rowsPerSecond").asDouble()
        / result.at("/peer/rowsPerSecond").asDouble();
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static void add(StringBuilder svg, String element, Object... values) {
    svg.append(String.format(Locale.ROOT, element, values)).append('\n');
  }
}
