package io.qwp.server.egress;

import io.qwp.server.engine.Node;
import io.qwp.server.net.Endpoint;
import io.qwp.server.net.Route;
import io.qwp.server.net.Upgrade;
import io.qwp.server.net.WebSocket;
import io.qwp.server.settings.ServerSettings;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Negotiates a query connection. A URL parameter overrides the header of the same meaning. */
public final class EgressRoute implements Route {
  private static final int MAX_BATCH_ROWS = 16_384;
  private static final int MAX_ZSTD_LEVEL = 9;

  private final Node node;

  public EgressRoute(Node node) {
    this.node = node;
  }

  @Override
  public Endpoint accept(Upgrade upgrade, WebSocket socket) {
    ServerSettings settings = node.settings();
    String urlEncoding = upgrade.parameter("qwp_accept_encoding");
    String urlRows = upgrade.parameter("qwp_max_batch_rows");
    int level =
        zstdLevel(urlEncoding != null ? urlEncoding : upgrade.header("X-QWP-Accept-Encoding"));
    int rows = number(urlRows != null ? urlRows : upgrade.header("X-QWP-Max-Batch-Rows"));
    if (level > 0) {
      upgrade.answer("X-QWP-Content-Encoding", "zstd;level=" + level);
    }
    long clock = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) * 1000;
    ServerInfo info =
        new ServerInfo(
            node.role(),
            clock,
            settings.zone(),
            settings.queryFlags(),
            urlEncoding != null ? Integer.valueOf(level) : null);
    int batchRows = rows == 0 ? MAX_BATCH_ROWS : Math.min(rows, MAX_BATCH_ROWS);
    return new EgressEndpoint(
        node, socket, info, new BatchEncoder(batchRows, settings.sendBufferBytes(), level));
  }

  /** Returns the level of the first known encoding in a list; 0 stands for none. */
  private static int zstdLevel(String accepted) {
    for (String offer : accepted.toLowerCase(Locale.ROOT).split(",", -1)) {
      String[] parts = offer.split(";", 2);
      String name = parts[0].strip();
      if (name.equals("zstd")) {
        int level = parts.length == 1 ? 1 : number(parts[1].replace("level=", ""));
        return Math.max(1, Math.min(level, MAX_ZSTD_LEVEL));
      }
      if (name.equals("raw") || name.equals("identity")) {
        break;
      }
    }
    return 0;
  }

  private static int number(String text) {
    return text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : 0;
  }
}
