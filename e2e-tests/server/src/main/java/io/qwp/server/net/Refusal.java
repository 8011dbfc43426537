package io.qwp.server.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Map;

/** An HTTP error response, after which the connection is closed. */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final String body;
  private final transient Map<String, String> headers;

  public Refusal(int status, String body, Map<String, String> headers) {
    super(status + " " + body, null, false, false);
    this.status = status;
    this.body = body;
    this.headers = headers;
  }

  static Refusal badRequest(String body) {
    return new Refusal(400, body, Map.of());
  }

  FullHttpResponse toResponse() {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(status),
            Unpooled.copiedBuffer(body, UTF_8));
    headers.forEach(response.headers()::set);
    response
        .headers()
        .set("Connection", "close")
        .set("Content-Type", "text/plain; charset=utf-8")
        .setInt("Content-Length", response.content().readableBytes());
    return response;
  }
}
