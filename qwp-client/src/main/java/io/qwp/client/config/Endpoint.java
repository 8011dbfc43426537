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
  /** The host and port as a URL writes them. */
  public String authority() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  /** Leaves out the query, which may hold a proxy's key. */
  @Override
  public String toString() {
    return authority() + basePath;
  }
}
