package io.qwp.client.transport;

import io.qwp.client.config.Compression;
import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Target;
import io.qwp.client.types.ServerRole;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.LongFunction;

/** The handshake of a connection that runs queries. */
final class EgressRoute implements Route {
  private final QwpConfig config;

  EgressRoute(QwpConfig config) {
    this.config = config;
  }

  @Override
  public String path() {
    return "/read/v1";
  }

  @Override
  public Map<String, String> headers() {
    return requests("X-QWP-Accept-Encoding", "X-QWP-Max-Batch-Rows");
  }

  @Override
  public Map<String, String> parameters() {
    return requests("qwp_accept_encoding", "qwp_max_batch_rows");
  }

  @Override
  public String subprotocol() {
    return "";
  }

  /** SERVER_INFO is a QWP message, which the query client reads. */
  @Override
  public boolean isGreeting(Message message) {
    return false;
  }

  @Override
  public Negotiated negotiate(
      Endpoint endpoint, HttpReply reply, LongFunction<Optional<Message>> greeting) {
    return new Negotiated(
        OptionalInt.empty(),
        OptionalLong.empty(),
        false,
        false,
        reply.header("X-QWP-Content-Encoding"));
  }

  @Override
  public boolean accepts(ServerRole role) {
    Target target = config.get(Keys.TARGET);
    return target == Target.ANY || (target == Target.REPLICA) == (role == ServerRole.REPLICA);
  }

  @Override
  public String wantedRole() {
    return switch (config.get(Keys.TARGET)) {
      case ANY -> "a node that takes queries";
      case PRIMARY -> "a primary (target=primary)";
      case REPLICA -> "a replica (target=replica)";
    };
  }

  private Map<String, String> requests(String encodingName, String batchRowsName) {
    Map<String, String> requests = new LinkedHashMap<>();
    if (config.get(Keys.COMPRESSION) != Compression.RAW) {
      requests.put(encodingName, "zstd;level=" + config.get(Keys.COMPRESSION_LEVEL) + ",raw");
    }
    config
        .find(Keys.MAX_BATCH_ROWS)
        .ifPresent(rows -> requests.put(batchRowsName, rows.toString()));
    return requests;
  }
}
