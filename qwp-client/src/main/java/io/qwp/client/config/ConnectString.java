package io.qwp.client.config;

import io.qwp.client.error.QwpConfigException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The syntax of {@code scheme::key=value;...} and of {@code scheme://host:port;key=value;...}.
 *
 * <p>A malformed string may have a secret anywhere, so errors give positions and key names, never
 * the text itself.
 *
 * @param values the checked text of each key that is set, by the key's main name
 */
record ConnectString(Scheme scheme, Map<String, String> values) {
  private static final int MAX_LENGTH = 1 << 16;
  private static final String EXAMPLE = "ws::addr=localhost:9000;";
  private static final Pattern PREFIX = Pattern.compile("([A-Za-z]{2,12})\\s*(::|://)");

  static ConnectString parse(String typed) {
    if (typed.length() > MAX_LENGTH) {
      throw new QwpConfigException(
          "the connect string is longer than " + MAX_LENGTH + " characters");
    }
    // Editors on Windows start a file with a byte order mark.
    String text = (typed.startsWith("\uFEFF") ? typed.substring(1) : typed).strip();
    if (text.regionMatches(true, 0, "jdbc:", 0, 5)) {
      throw new QwpConfigException(
          "a JDBC URL is for the PostgreSQL protocol; QWP uses the HTTP port, as in " + EXAMPLE);
    }
    Matcher prefix = PREFIX.matcher(text);
    if (!prefix.lookingAt()) {
      throw new QwpConfigException(
          "a connect string starts with ws::, wss:: or udp::, as in " + EXAMPLE);
    }
    Scheme scheme = scheme(prefix.group(1).toLowerCase(Locale.ROOT));
    boolean isUrl = prefix.group(2).equals("://");
    return new ConnectString(
        scheme, settings(isUrl ? "addr=" + text : text.substring(prefix.end())));
  }

  private static Scheme scheme(String name) {
    return switch (name) {
      case "ws" -> Scheme.WS;
      case "wss" -> Scheme.WSS;
      case "udp" -> Scheme.UDP;
      case "http", "https", "tcp", "tcps" ->
          throw new QwpConfigException(
              "%s is for the ILP clients; for QWP write %s::addr=host:9000; with QuestDB's HTTP port"
                  .formatted(name, name.endsWith("s") ? "wss" : "ws"));
      default ->
          throw new QwpConfigException(
              "unknown scheme; a connect string starts with ws::, wss:: or udp::, as in "
                  + EXAMPLE);
    };
  }

  private static Map<String, String> settings(String text) {
    Map<String, String> values = new LinkedHashMap<>();
    ConfigKey<?> previous = null;
    int position = 0;
    for (String setting : split(text)) {
      position++;
      if (setting.isBlank()) {
        continue;
      }
      int equals = setting.indexOf('=');
      String name = equals < 0 ? "" : setting.substring(0, equals);
      if (previous != null
          && previous.isSecret()
          && KeyLookup.find(name).isEmpty()
          && KeyLookup.hint(name).isEmpty()) {
        throw new QwpConfigException(
            "unknown configuration key after %s (not shown, as it may be part of it); write a semicolon inside a value as ';;'"
                .formatted(previous));
      }
      if (equals < 0) {
        throw new QwpConfigException(
            "setting " + position + " has no '='; write key=value, as in " + EXAMPLE);
      }
      ConfigKey<?> key = KeyLookup.require(name);
      String value = key.check(setting.substring(equals + 1));
      if (key == Keys.ADDR) {
        values.merge(key.name(), value, (first, second) -> first + "," + second);
      } else {
        // The last value wins, as in QuestDB's Java client, so that a string can be appended to.
        values.put(key.name(), value);
      }
      previous = key;
    }
    return values;
  }

  /**
   * Splits at each semicolon. {@code ;;} is an escaped semicolon within a value, matched from the
   * left.
   */
  private static List<String> split(String text) {
    List<String> settings = new ArrayList<>();
    StringBuilder setting = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c != ';') {
        setting.append(c);
      } else if (text.startsWith(";;", i)) {
        setting.append(c);
        i++;
      } else {
        settings.add(setting.toString());
        setting.setLength(0);
      }
    }
    settings.add(setting.toString());
    return settings;
  }
}
