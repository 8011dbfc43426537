package io.qwp.client.config;

import io.qwp.client.error.QwpConfigException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses the value of {@code addr}. Error messages never quote it, because a URL may contain a
 * password.
 */
final class Addresses {
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?:(?<scheme>[A-Za-z]+)://)?"
              + "(?:\\[(?<ipv6>[0-9A-Fa-f:.]+(?:%[\\w.-]+)?)]|(?<host>[\\w.-]+))"
              + "(?::(?<port>[0-9]{1,9}))?"
              + "(?<path>/[^?#]*)?"
              + "(?:\\?(?<query>[^#]*))?");
  private static final Pattern BARE_IPV6 =
      Pattern.compile("(?=.*::|([^:]*:){7})[0-9A-Fa-f]{0,4}(:[0-9A-Fa-f]{0,4}){2,7}([0-9.]*)");
  private static final Pattern QWP_ROUTE = Pattern.compile("/(api/v4/write|write/v4|read/v1)$");

  private Addresses() {}

  static List<Endpoint> parse(Scheme scheme, String value) {
    Set<Endpoint> endpoints = new LinkedHashSet<>();
    for (String entry : value.split(",", -1)) {
      Endpoint endpoint = parseEntry(scheme, entry.strip());
      if (!endpoints.add(endpoint)) {
        throw new QwpConfigException("addr lists " + endpoint + " twice");
      }
    }
    return List.copyOf(endpoints);
  }

  private static Endpoint parseEntry(Scheme scheme, String entry) {
    // As in QuestDB's Java client, an IPv6 address without brackets is all host and has no
    // port.
    Matcher parts = ENTRY.matcher(BARE_IPV6.matcher(entry).matches() ? "[" + entry + "]" : entry);
    if (!parts.matches()) {
      throw new QwpConfigException(whyMalformed(entry));
    }
    String urlScheme = parts.group("scheme");
    if (urlScheme != null && !urlScheme.equalsIgnoreCase(scheme.toString())) {
      throw new QwpConfigException(
          "every URL in addr must start with "
              + scheme
              + "://, as the string does; or write host:port");
    }
    String host = parts.group("host") != null ? parts.group("host") : parts.group("ipv6");
    String port = parts.group("port");
    String path = parts.group("path") == null ? "" : parts.group("path");
    String query = parts.group("query") == null ? "" : parts.group("query");
    if (scheme == Scheme.UDP && (host.contains(":") || path.length() > 1 || !query.isEmpty())) {
      throw new QwpConfigException("with udp::, addr is an IPv4 address or a name, and a port");
    }
    return new Endpoint(
        host.toLowerCase(Locale.ROOT),
        port == null ? defaultPort(scheme, urlScheme != null) : checkPort(Integer.parseInt(port)),
        basePath(path),
        checkQuery(query));
  }

  private static String whyMalformed(String entry) {
    if (entry.isEmpty()) {
      return "addr has an empty entry; remove the stray comma";
    }
    if (entry.contains("@")) {
      return "addr cannot hold credentials; set username and password, or token";
    }
    return "addr must be host, host:port, [ipv6]:port or a URL, with commas between entries"
        + " and one ';' after the last";
  }

  /** A URL defaults to its scheme's standard port, and a bare host to QuestDB's port. */
  private static int defaultPort(Scheme scheme, boolean isUrl) {
    return switch (scheme) {
      case WS -> isUrl ? 80 : 9000;
      case WSS -> isUrl ? 443 : 9000;
      case UDP -> 9007;
    };
  }

  private static int checkPort(int port) {
    if (port < 1 || port > 65_535) {
      throw new QwpConfigException("a port in addr must be from 1 to 65535");
    }
    return port;
  }

  private static String basePath(String path) {
    int end = path.length();
    while (end > 0 && path.charAt(end - 1) == '/') {
      end--;
    }
    return QWP_ROUTE.matcher(checkEncoded(path).substring(0, end)).replaceFirst("");
  }

  private static String checkQuery(String query) {
    for (String parameter : query.split("&", -1)) {
      KeyLookup.find(parameter.split("=", -1)[0])
          .ifPresent(
              key -> {
                throw new QwpConfigException(
                    key
                        + " is a setting, not a URL parameter; write ws://host:9000;"
                        + key
                        + "=...;");
              });
    }
    return checkEncoded(query);
  }

  private static String checkEncoded(String part) {
    try {
      String target = "/x" + part;
      if (new URI(target).toASCIIString().equals(target) && !part.contains("@")) {
        return part;
      }
    } catch (URISyntaxException e) {
      // The cause is not attached, because its message quotes the URL.
    }
    throw new QwpConfigException("a URL in addr has a character that needs percent-encoding");
  }
}
