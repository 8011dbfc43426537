package io.qwp.client.config;

import static java.util.Map.entry;

import io.qwp.client.error.QwpConfigException;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Looks keys up by name, and suggests a replacement for an unknown one. */
final class KeyLookup {
  private static final Pattern KEY = Pattern.compile("[a-z0-9_.-]{1,64}");
  private static final String ILP = "it belongs to the ILP clients (http::, tcp::); ";
  private static final String ADDRESS = "write addr=host:port";
  private static final String TLS = "start the string with wss:: to use TLS";
  private static final String SUPPLIER = "give the builder an authorization supplier";
  private static final Map<String, String> HINTS =
      Map.ofEntries(
          entry("retry_timeout", ILP + "QWP uses reconnect_max_duration_millis"),
          entry("protocol_version", ILP + "QWP negotiates its version"),
          entry("request_timeout", ILP + "QWP uses send_timeout_ms and ack_timeout_ms"),
          entry("request_min_throughput", ILP + "QWP uses send_timeout_ms"),
          entry("init_buf_size", ILP + "QWP buffers grow as needed"),
          entry("max_buf_size", ILP + "QWP uses sf_max_total_bytes"),
          entry("tls_ca", ILP + "QWP uses tls_roots"),
          entry("pwd", "did you mean password?"),
          entry("host", ADDRESS),
          entry("port", ADDRESS),
          entry("address", ADDRESS),
          entry("url", ADDRESS),
          entry("tls", TLS),
          entry("ssl", TLS),
          entry("token_provider", SUPPLIER),
          entry("azure_resource", SUPPLIER),
          entry("azure_client_id", SUPPLIER),
          entry("azure_credential", SUPPLIER));

  private KeyLookup() {}

  /** Finds a key by name. It ignores case, and accepts '-' or '.' in place of '_'. */
  static Optional<ConfigKey<?>> find(String typed) {
    return Optional.ofNullable(Keys.named(normalize(typed)));
  }

  static ConfigKey<?> require(String typed) {
    return find(typed).orElseThrow(() -> unknown(typed));
  }

  /**
   * Returns a suggestion for an unknown key, if it resembles a known key or another client's
   * option.
   */
  static Optional<String> hint(String typed) {
    String name = normalize(typed);
    if (HINTS.containsKey(name)) {
      return Optional.of(HINTS.get(name));
    }
    if (!KEY.matcher(name).matches()) {
      return Optional.empty();
    }
    return Keys.all().stream()
        .map(ConfigKey::name)
        .filter(known -> resembles(name, known))
        .min(Comparator.comparingInt(known -> editDistance(name, known)))
        .map(known -> "did you mean " + known + "?");
  }

  private static QwpConfigException unknown(String typed) {
    if (!KEY.matcher(normalize(typed)).matches()) {
      return new QwpConfigException(
          "a configuration key has characters other than letters, digits and '_'; "
              + "write each setting as key=value;");
    }
    return new QwpConfigException(
        "unknown configuration key: "
            + typed.strip()
            + hint(typed).map(hint -> " (" + hint + ")").orElse(""));
  }

  private static String normalize(String typed) {
    return typed.strip().toLowerCase(Locale.ROOT).replace('-', '_').replace('.', '_');
  }

  private static boolean resembles(String name, String known) {
    return editDistance(name, known) <= (known.length() < 6 ? 1 : 2)
        || withoutUnit(name).equals(withoutUnit(known));
  }

  private static String withoutUnit(String name) {
    return name.replaceFirst("_(ms|millis)$", "");
  }

  private static int editDistance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
