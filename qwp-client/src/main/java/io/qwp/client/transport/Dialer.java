package io.qwp.client.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Scheme;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectFailedException.Reason;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.internal.concurrent.Deadline;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes one attempt on one endpoint: any session login, then the upgrade. Thread-safe. */
final class Dialer {
  private static final String QWP_VERSION = "1";
  private static final String ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  private static final Pattern SESSION_COOKIE =
      Pattern.compile("(qdb_session|qdbServiceAccount)=[ -~]+");

  private final QwpConfig config;
  private final Route route;
  private final Credentials credentials;
  private final @Nullable Tls tls;
  private final @Nullable Tunnel tunnel;

  Dialer(QwpConfig config, ConnectHooks hooks, Route route) {
    if (config.scheme() == Scheme.UDP) {
      throw new QwpConfigException("udp:: can only send rows; this needs ws:: or wss::");
    }
    this.config = config;
    this.route = route;
    this.credentials = new Credentials(config, hooks.authorization);
    this.tls = Tls.of(config, hooks.sslContext);
    this.tunnel = hooks.tunnel;
  }

  private Dialer(Dialer original, Route route) {
    this.config = original.config;
    this.route = route;
    this.credentials = original.credentials;
    this.tls = original.tls;
    this.tunnel = original.tunnel;
  }

  Dialer on(Route other) {
    return new Dialer(this, other);
  }

  /**
   * Connects, or throws a {@link ConnectFailedException} and leaves nothing open.
   *
   * @param onReply receives the HTTP reply to the upgrade, whatever its status
   * @param onLost runs if the connection later ends abnormally
   */
  WebSocket dial(Endpoint endpoint, Consumer<HttpReply> onReply, Runnable onLost) {
    Map<String, String> headers = identify(endpoint);
    String key = addUpgradeHeaders(headers);
    boolean headerFree = config.get(Keys.HEADER_FREE_HANDSHAKE);
    String target = target(endpoint, route.path(), headerFree ? route.parameters() : Map.of());
    Link link = new Link(endpoint);
    try {
      HttpReply reply = request(link, Phase.UPGRADE, target, headers);
      onReply.accept(reply);
      checkUpgrade(endpoint, reply, key);
      NioWebSocket socket = new NioWebSocket(link, config, reply, route::isGreeting, onLost);
      socket.start(route.negotiate(endpoint, reply, socket::awaitGreeting));
      return socket;
    } catch (RuntimeException | Error e) {
      link.reset();
      throw e;
    }
  }

  /** Logs in at {@code /exec}, and returns the session's cookies as a {@code Cookie} value. */
  String login(Endpoint endpoint) {
    return login(endpoint, credentials.authorization());
  }

  private String login(Endpoint endpoint, Optional<String> authorization) {
    Optional<String> account = config.find(Keys.SERVICE_ACCOUNT);
    Map<String, String> parameters = new LinkedHashMap<>();
    parameters.put(
        "query",
        account
            .map(name -> "assume service account '" + name.replace("'", "''") + "'")
            .orElse("select 1"));
    parameters.put("session", "true");
    Map<String, String> headers = new LinkedHashMap<>(Map.of("Cache-Control", "no-store"));
    authorization.ifPresent(value -> headers.put("Authorization", value));
    String target = target(endpoint, "/exec", parameters);
    HttpReply reply;
    Link link = new Link(endpoint);
    try {
      reply = request(link, Phase.LOGIN, target, headers);
    } finally {
      link.reset();
    }
    if (reply.status() / 100 != 2) {
      throw Refusals.ofLogin(endpoint, credentials, reply);
    }
    String cookies =
        reply.headers("Set-Cookie").stream()
            .map(cookie -> cookie.split(";", 2)[0].strip())
            .filter(SESSION_COOKIE.asMatchPredicate())
            .collect(joining("; "));
    if (cookies.isEmpty() && account.isPresent()) {
      // Continuing would use the rights of the logged-in user, which may exceed the service
      // account's.
      throw new ConnectFailedException(
          Reason.LOGIN, false, endpoint + " started no session for service_account", null);
    }
    return cookies;
  }

  /**
   * Returns the authentication header: the session's cookies if there are any, and otherwise the
   * credentials.
   */
  private Map<String, String> identify(Endpoint endpoint) {
    Map<String, String> headers = new LinkedHashMap<>();
    Optional<String> authorization = credentials.authorization();
    String cookies = config.get(Keys.SESSION_LOGIN) ? login(endpoint, authorization) : "";
    if (cookies.isEmpty()) {
      authorization.ifPresent(value -> headers.put("Authorization", value));
    } else {
      headers.put("Cookie", cookies);
    }
    return headers;
  }

  /** Returns the WebSocket key, which the reply must answer. */
  private String addUpgradeHeaders(Map<String, String> headers) {
    byte[] nonce = new byte[16];
    ThreadLocalRandom.current().nextBytes(nonce);
    String key = Base64.getEncoder().encodeToString(nonce);
    headers.put("Upgrade", "websocket");
    headers.put("Connection", "Upgrade");
    headers.put("Sec-WebSocket-Key", key);
    headers.put("Sec-WebSocket-Version", "13");
    if (!config.get(Keys.HEADER_FREE_HANDSHAKE)) {
      headers.put("X-QWP-Max-Version", QWP_VERSION);
      headers.put("X-QWP-Client-Id", config.get(Keys.CLIENT_ID));
      headers.putAll(route.headers());
    } else if (!route.subprotocol().isEmpty()) {
      headers.put("Sec-WebSocket-Protocol", route.subprotocol());
    }
    return key;
  }

  private HttpReply request(Link link, Phase phase, String target, Map<String, String> headers) {
    link.open(
        tunnel,
        tls == null ? null : tls.newEngine(link.endpoint()),
        Deadline.afterMillis(config.get(Keys.CONNECT_TIMEOUT)));
    Deadline deadline = Deadline.afterMillis(config.get(Keys.AUTH_TIMEOUT_MS));
    return link.run(phase, () -> new HttpExchange(link, deadline).get(target, headers));
  }

  private void checkUpgrade(Endpoint endpoint, HttpReply reply, String key) {
    if (reply.status() != HttpExchange.SWITCHING_PROTOCOLS) {
      throw Refusals.ofUpgrade(endpoint, route, credentials, reply);
    }
    if (!reply.hasHeader("Upgrade", "websocket")
        || !reply.header("Sec-WebSocket-Accept").equals(Optional.of(acceptanceOf(key)))) {
      throw new ConnectFailedException(
          Reason.PROTOCOL, true, endpoint + " did not answer the upgrade as a WebSocket", null);
    }
    String version = reply.header("X-QWP-Version").orElse(QWP_VERSION);
    if (!version.equals(QWP_VERSION)) {
      throw new ConnectFailedException(
          Reason.VERSION_MISMATCH,
          false,
          "%s chose QWP version %s, but this client speaks only %s; upgrade the client"
              .formatted(endpoint, version, QWP_VERSION),
          null);
    }
  }

  private static String target(Endpoint endpoint, String path, Map<String, String> parameters) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    if (!endpoint.query().isEmpty()) {
      query.add(endpoint.query());
    }
    parameters.forEach(
        (name, value) ->
            query.add(name + "=" + URLEncoder.encode(value, UTF_8).replace("+", "%20")));
    return endpoint.basePath() + path + query;
  }

  private static String acceptanceOf(String key) {
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-1").digest((key + ACCEPT_SUFFIX).getBytes(US_ASCII));
      return Base64.getEncoder().encodeToString(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-1", e);
    }
  }
}
