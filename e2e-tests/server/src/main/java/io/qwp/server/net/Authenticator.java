package io.qwp.server.net;

import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Admits requests by Basic or Bearer authorization, or by a session cookie. Thread-safe. */
final class Authenticator {
  private static final String SESSION_COOKIE = "qdb_session";

  private final Set<String> authorizations;
  private final Set<String> sessions = ConcurrentHashMap.newKeySet();

  /** With no authorizations, everyone is admitted. */
  Authenticator(Set<String> authorizations) {
    this.authorizations = authorizations;
  }

  /** Returns the {@code Set-Cookie} value if the request asks for a session. */
  @Nullable String admit(HttpRequest request) throws Refusal {
    if (authorizations.isEmpty()) {
      return null;
    }
    String authorization = request.headers().get("Authorization");
    if (authorization == null ? !hasSession(request) : !authorizations.contains(authorization)) {
      throw new Refusal(401, "Unauthorized", Map.of("WWW-Authenticate", "Basic realm=\"questdb\""));
    }
    if (!List.of("true")
        .equals(new QueryStringDecoder(request.uri()).parameters().get("session"))) {
      return null;
    }
    String session = "qs1" + UUID.randomUUID();
    sessions.add(session);
    return SESSION_COOKIE + '=' + session + "; HttpOnly; Path=/; SameSite=Strict; Max-Age=2592000";
  }

  private boolean hasSession(HttpRequest request) {
    return ServerCookieDecoder.LAX.decodeAll(request.headers().get("Cookie", "")).stream()
        .anyMatch(
            cookie -> cookie.name().equals(SESSION_COOKIE) && sessions.contains(cookie.value()));
  }
}
