package io.qwp.server.ingress;

import io.qwp.server.engine.Node;
import io.qwp.server.net.Endpoint;
import io.qwp.server.net.Refusal;
import io.qwp.server.net.Route;
import io.qwp.server.net.Upgrade;
import io.qwp.server.net.WebSocket;
import io.qwp.server.settings.Role;
import io.qwp.server.settings.ServerSettings;
import io.qwp.server.wire.Status;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Negotiates an ingress connection. */
public final class IngressRoute implements Route {
  private static final String DURABLE_ACK_SUBPROTOCOL = "questdb.qwp.durable-ack.v1";
  private static final Map<String, List<Status>> DURABLE_TIERS =
      Map.of(
          "true", List.of(Status.DURABLE_ACK),
          "replicated", List.of(Status.DURABLE_ACK),
          "local", List.of(Status.LOCAL_DURABLE_ACK),
          "local,replicated", List.of(Status.LOCAL_DURABLE_ACK, Status.DURABLE_ACK));

  private final Node node;

  public IngressRoute(Node node) {
    this.node = node;
  }

  @Override
  public Endpoint accept(Upgrade upgrade, WebSocket socket) throws Refusal {
    ServerSettings settings = node.settings();
    Role role = node.role();
    if (!role.isWritable()) {
      throw new Refusal(421, "", Map.of("X-QuestDB-Role", role.name()));
    }
    upgrade.answer("X-QuestDB-Role", role.name());
    upgrade.answer("X-QWP-Max-Batch-Size", settings.maxFrameBytes());
    if (upgrade.header("X-QWP-Request-Rollback").equalsIgnoreCase("true") && settings.rollback()) {
      upgrade.answer("X-QWP-Max-Uncommitted-Rows", settings.maxUncommittedRows());
      upgrade.answer("X-QWP-Rollback", "enabled");
    }
    List<Status> tiers = grantDurableAcks(upgrade, settings);
    boolean greets = "v1".equals(upgrade.parameter("qwp_browser_handshake"));
    return new IngressEndpoint(node, socket, new Replies(socket, tiers, node.uploads()), greets);
  }

  private static List<Status> grantDurableAcks(Upgrade upgrade, ServerSettings settings) {
    String asked = upgrade.header("X-QWP-Request-Durable-Ack").toLowerCase(Locale.ROOT);
    if (settings.replicatedAcks() && upgrade.offersSubprotocol(DURABLE_ACK_SUBPROTOCOL)) {
      upgrade.answer("Sec-WebSocket-Protocol", DURABLE_ACK_SUBPROTOCOL);
      asked = "true";
    }
    List<Status> tiers = DURABLE_TIERS.getOrDefault(asked, List.of());
    if ((tiers.contains(Status.LOCAL_DURABLE_ACK) && !settings.localAcks())
        || (tiers.contains(Status.DURABLE_ACK) && !settings.replicatedAcks())) {
      return List.of();
    }
    if (!tiers.isEmpty()) {
      upgrade.answer("X-QWP-Durable-Ack", asked.equals("true") ? "enabled" : asked);
    }
    return tiers;
  }
}
