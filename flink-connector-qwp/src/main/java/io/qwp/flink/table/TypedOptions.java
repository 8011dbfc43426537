package io.qwp.flink.table;

import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.table.source.QwpSourceOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;

/**
 * Handles table options as people really type them, including options carried over from the ILP and
 * JDBC connectors.
 */
@Internal
public final class TypedOptions {
  private static final String SPLITS =
      "remove it, as splits are planned from the designated timestamp";
  private static final String BATCHES = "remove it, as batches are sized for the connection";

  private static final Map<String, String> REPLACED =
      Map.ofEntries(
          Map.entry("host", "use 'url' = 'ws::addr=HOST:9000;', with QuestDB's HTTP port"),
          Map.entry("table", "use 'table-name'"),
          Map.entry("tls", "start 'url' with wss:: for TLS"),
          Map.entry("timestamp.field.name", "use 'timestamp-column'"),
          Map.entry("buffer.size.kb", BATCHES),
          Map.entry("driver", "remove it, as QWP needs no JDBC driver"),
          Map.entry("connection.max-retry-timeout", "put connect_timeout in 'url'"),
          Map.entry("sink.max-retries", "use 'sink.commit-timeout'"),
          Map.entry("sink.semantic", "use 'sink.delivery-guarantee'"),
          Map.entry("scan.auto-commit", BATCHES),
          Map.entry("scan.fetch-size", BATCHES),
          Map.entry("scan.partition.column", SPLITS),
          Map.entry("scan.partition.lower-bound", SPLITS),
          Map.entry("scan.partition.upper-bound", SPLITS));

  private TypedOptions() {}

  /**
   * Strips surrounding spaces, and normalizes the spelling of enum values to what Flink expects.
   */
  public static Map<String, String> tidy(Map<String, String> typed, Set<ConfigOption<?>> known) {
    Map<String, String> options = new HashMap<>(typed);
    options.replaceAll(
        (key, value) -> key.equals(QwpOptions.PASSWORD.key()) ? value : value.strip());
    for (ConfigOption<?> option : known) {
      if (option.defaultValue() instanceof Enum<?> word) {
        options.computeIfPresent(
            option.key(), (key, value) -> spelling(value, word.getDeclaringClass()));
      }
    }
    return options;
  }

  /**
   * Refuses common mistakes with a helpful message, before Flink's own validation gives an
   * unhelpful one.
   */
  public static void check(Map<String, String> typed, Set<ConfigOption<?>> known) {
    refuseReplaced(typed, known);
    refuseMisspelt(typed, known);
    String millis = typed.getOrDefault(QwpSourceOptions.STARTUP_MILLIS.key(), "0");
    if (!millis.strip().matches("[+-]?\\d+")) {
      throw new ValidationException(
          "Option '%s' is a whole number, but got '%s'. A date or a time goes in '%s'."
              .formatted(
                  QwpSourceOptions.STARTUP_MILLIS.key(),
                  millis,
                  QwpSourceOptions.STARTUP_TIME.key()));
    }
  }

  private static void refuseReplaced(Map<String, String> typed, Set<ConfigOption<?>> known) {
    Set<String> foreign = new TreeSet<>(typed.keySet());
    foreign.retainAll(REPLACED.keySet());
    known.forEach(option -> foreign.remove(option.key()));
    if (!foreign.isEmpty()) {
      throw new ValidationException(
          foreign.stream()
              .map(
                  key ->
                      "Option '"
                          + key
                          + "' belongs to another connector: "
                          + REPLACED.get(key)
                          + ".")
              .collect(Collectors.joining("\n")));
    }
  }

  /** Names the right spelling of a key. Flink would only list every supported option. */
  private static void refuseMisspelt(Map<String, String> typed, Set<ConfigOption<?>> known) {
    List<String> keys = known.stream().map(ConfigOption::key).toList();
    List<String> hints = new ArrayList<>();
    for (String key : new TreeSet<>(typed.keySet())) {
      keys.stream()
          .filter(right -> !keys.contains(key) && letters(right).equalsIgnoreCase(letters(key)))
          .forEach(right -> hints.add("Option '%s' is spelt '%s'.".formatted(key, right)));
    }
    if (!hints.isEmpty()) {
      throw new ValidationException(String.join("\n", hints));
    }
  }

  private static String spelling(String typed, Class<?> words) {
    return Stream.of(words.getEnumConstants())
        .map(Object::toString)
        .filter(word -> letters(word).equalsIgnoreCase(letters(typed)))
        .findFirst()
        .orElse(typed);
  }

  private static String letters(String word) {
    return word.replaceAll("[-_.\\s]", "");
  }
}
