package io.qwp.client.transport;

import io.qwp.client.config.DurableAck;
import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectFailedException.Reason;
import io.qwp.client.types.ServerRole;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.LongFunction;

/** The handshake of a connection that writes. */
final class IngressRoute implements Route {
  private static final String DURABLE_SUBPROTOCOL = "questdb.qwp.durable-ack.v1";
  private static final String REQUEST_ROLLBACK = "X-QWP-Request-Rollback";

  // The greeting is its status, a u32 batch cap and, from newer servers, a byte of capabilities.
  private static final int GREETING_STATUS = 0x01;
  private static final int CAPABILITIES_OFFSET = 5;
  private static final int DURABLE_CAPABILITY = 0x01;

  private final DurableAck tier;
  private final boolean wantsDurableAck;
  private final boolean headerFree;
  private final long greetingWaitMillis;

  IngressRoute(QwpConfig config) {
    tier = config.get(Keys.DURABLE_ACK);
    wantsDurableAck = tier != DurableAck.OFF;
    headerFree = config.get(Keys.HEADER_FREE_HANDSHAKE);
    greetingWaitMillis = config.get(Keys.HEADER_FREE_WAIT_MS);
  }

  @Override
  public String path() {
    return "/write/v4";
  }

  @Override
  public Map<String, String> headers() {
    return wantsDurableAck
        ? Map.of(REQUEST_ROLLBACK, "true", "X-QWP-Request-Durable-Ack", requestedTiers())
        : Map.of(REQUEST_ROLLBACK, "true");
  }

  @Override
  public Map<String, String> parameters() {
    return Map.of("qwp_browser_handshake", "v1");
  }

  @Override
  public String subprotocol() {
    return wantsDurableAck ? DURABLE_SUBPROTOCOL : "";
  }

  @Override
  public boolean isGreeting(Message message) {
    return headerFree
        && message.length() >= CAPABILITIES_OFFSET
        && message.array()[0] == GREETING_STATUS;
  }

  @Override
  public Negotiated negotiate(
      Endpoint endpoint, HttpReply reply, LongFunction<Optional<Message>> greeting) {
    long cap = reply.positiveHeader("X-QWP-Max-Batch-Size").orElse(0);
    boolean durable =
        reply.hasHeader(
            "X-QWP-Durable-Ack", tier == DurableAck.REPLICATED ? "enabled" : requestedTiers());
    if (headerFree) {
      Optional<Message> info = greeting.apply(greetingWaitMillis);
      cap = info.map(IngressRoute::batchCap).orElse(cap);
      // Newer servers echo the subprotocol even when they refuse, so the greeting must agree.
      durable =
          reply.hasHeader("Sec-WebSocket-Protocol", DURABLE_SUBPROTOCOL)
              && info.filter(IngressRoute::allowsDurableAck).isPresent();
    }
    if (wantsDurableAck && !durable) {
      throw new ConnectFailedException(
          Reason.DURABLE_ACK_UNAVAILABLE,
          false,
          "%s does not grant %s durable acknowledgements. request_durable_ack=local needs QuestDB 10.2 or later with cairo.commit.mode=adaptive, and replicated needs QuestDB Enterprise with replication; otherwise turn request_durable_ack off"
              .formatted(endpoint, tier == DurableAck.REPLICATED ? "replicated" : requestedTiers()),
          null);
    }
    return new Negotiated(
        cap == 0 ? OptionalInt.empty() : OptionalInt.of((int) Math.min(cap, Integer.MAX_VALUE)),
        reply.positiveHeader("X-QWP-Max-Uncommitted-Rows"),
        !headerFree && reply.hasHeader("X-QWP-Rollback", "enabled"),
        wantsDurableAck,
        Optional.empty());
  }

  @Override
  public boolean accepts(ServerRole role) {
    return role == ServerRole.STANDALONE || role == ServerRole.PRIMARY;
  }

  @Override
  public String wantedRole() {
    return "a node that takes writes";
  }

  /**
   * QuestDB Enterprise up to 4.1.0 accepts only {@code true} as the name of the replicated tier.
   */
  private String requestedTiers() {
    return switch (tier) {
      case LOCAL -> "local";
      case LOCAL_AND_REPLICATED -> "local,replicated";
      case REPLICATED, OFF -> "true";
    };
  }

  private static long batchCap(Message info) {
    return Integer.toUnsignedLong(
        ByteBuffer.wrap(info.array()).order(ByteOrder.LITTLE_ENDIAN).getInt(1));
  }

  private static boolean allowsDurableAck(Message info) {
    return info.length() == CAPABILITIES_OFFSET
        || (info.array()[CAPABILITIES_OFFSET] & DURABLE_CAPABILITY) != 0;
  }
}
