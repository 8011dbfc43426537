package io.qwp.client.config;

/**
 * One entry of {@code addr}.
 *
 * @param host a name or an IP address, without brackets
 * @param port the TCP or UDP port
 * @param basePath a reverse proxy's prefix such as {@code /qdb}, or empty
 * @param query URL parameters to send on every request, still encoded, or empty
 */
public record Endpoint(String host, int port, String basePath, String query) {
  /** Returns {@code host:port}, with brackets around an IPv6 address. */
  public String authority() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  /** Omits the query parameters, because they may contain a proxy's key. */
  @Override
  public String toString() {
    return authority() + basePath;
  }
}
