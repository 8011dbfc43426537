package io.qwp.server.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.qwp.server.wire.Header;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A well-formed WebSocket upgrade request, and the 101 that is being put together for it. */
public final class Upgrade {
  private static final String ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

  private final HttpHeaders headers;
  private final Map<String, List<String>> parameters;
  private final FullHttpResponse response =
      new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.SWITCHING_PROTOCOLS);

  Upgrade(HttpRequest request) throws Refusal {
    headers = request.headers();
    parameters = new QueryStringDecoder(request.uri()).parameters();
    String key = headers.get("Sec-WebSocket-Key", "");
    if (!request.method().equals(HttpMethod.GET)
        || !headers.contains("Upgrade", "websocket", true)
        || !headers.containsValue("Connection", "upgrade", true)) {
      throw Refusal.badRequest("expected a WebSocket upgrade");
    }
    if (headers.contains("Origin")) {
      throw Refusal.badRequest("Origin header not allowed on QWP WebSocket");
    }
    if (!key.matches("[A-Za-z0-9+/=]{24}")) {
      throw Refusal.badRequest("missing or invalid Sec-WebSocket-Key");
    }
    if (!"13".equals(headers.get("Sec-WebSocket-Version"))) {
      throw new Refusal(426, "", Map.of("Sec-WebSocket-Version", "13"));
    }
    answer("Upgrade", "websocket");
    answer("Connection", "Upgrade");
    answer("Sec-WebSocket-Accept", accept(key));
    answer("X-QWP-Version", Header.VERSION);
  }

  /** Returns a request header, or the empty string. */
  public String header(String name) {
    return headers.get(name, "").strip();
  }

  /** Returns a parameter of the request's URL. */
  public @Nullable String parameter(String name) {
    List<String> values = parameters.get(name);
    return values == null ? null : values.get(0);
  }

  public boolean offersSubprotocol(String name) {
    return headers.containsValue("Sec-WebSocket-Protocol", name, false);
  }

  /** Sets a header of the 101. */
  public void answer(String name, Object value) {
    response.headers().set(name, value);
  }

  FullHttpResponse response() {
    return response;
  }

  private static String accept(String key) {
    try {
      byte[] hash =
          MessageDigest.getInstance("SHA-1").digest((key + ACCEPT_SUFFIX).getBytes(US_ASCII));
      return Base64.getEncoder().encodeToString(hash);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-1", e);
    }
  }
}
