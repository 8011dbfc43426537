package io.qwp.client.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.qwp.client.error.ProtocolException;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One GET and its reply. After a 101 it leaves the pipeline, and passes on the bytes behind it. */
final class HttpExchange extends SimpleChannelInboundHandler<HttpObject> {
  static final int SWITCHING_PROTOCOLS = 101;

  private static final int MAX_HEADER_BYTES = 64 << 10;
  private static final int MAX_BODY_BYTES = 2048;

  private final CompletableFuture<HttpReply> reply;
  private final Runnable onUpgrade;
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();
  private final HttpResponseDecoder decoder =
      new HttpResponseDecoder(new HttpDecoderConfig().setMaxHeaderSize(MAX_HEADER_BYTES));
  private @Nullable HttpResponse head;

  private HttpExchange(CompletableFuture<HttpReply> reply, Runnable onUpgrade) {
    this.reply = reply;
    this.onUpgrade = onUpgrade;
  }

  /**
   * The step that sends a request, whose parts must hold no control characters.
   *
   * @param onUpgrade runs on the I/O thread after a 101, before any later byte is passed on
   */
  @SuppressWarnings("FutureReturnValueIgnored") // A failed write shows as the socket's end.
  static Link.Step<HttpReply> get(
      Link link, String target, Map<String, String> headers, Runnable onUpgrade) {
    StringBuilder request = new StringBuilder("GET " + target + " HTTP/1.1\r\n");
    request.append("Host: ").append(link.endpoint().authority()).append("\r\n");
    headers.forEach((name, value) -> request.append(name + ": " + value + "\r\n"));
    byte[] bytes = request.append("\r\n").toString().getBytes(UTF_8);
    return reply -> {
      HttpExchange exchange = new HttpExchange(reply, onUpgrade);
      link.add(exchange.decoder);
      link.add(exchange);
      link.channel().writeAndFlush(Unpooled.wrappedBuffer(bytes));
    };
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
    if (head == null && part.decoderResult().isFailure()) {
      throw new ProtocolException("the answer is not HTTP");
    }
    if (part instanceof HttpResponse response) {
      head = response;
    }
    if (part instanceof HttpContent content) {
      ByteBuf bytes = content.content();
      int kept = Math.min(bytes.readableBytes(), MAX_BODY_BYTES - body.size());
      body.writeBytes(ByteBufUtil.getBytes(bytes, bytes.readerIndex(), kept));
    }
    boolean last = part instanceof LastHttpContent;
    if (last && head != null && head.status().code() == SWITCHING_PROTOCOLS) {
      onUpgrade.run();
      context.pipeline().remove(this).remove(decoder);
    }
    if (last || body.size() == MAX_BODY_BYTES) {
      complete();
    }
  }

  /** A body with no stated length ends with the socket, which a server may keep open. */
  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (head != null
        && !HttpUtil.isContentLengthSet(head)
        && !HttpUtil.isTransferEncodingChunked(head)) {
      complete();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    complete();
  }

  private void complete() {
    if (head != null) {
      reply.complete(new HttpReply(head.status().code(), head.headers(), body.toString(UTF_8)));
    }
  }
}
