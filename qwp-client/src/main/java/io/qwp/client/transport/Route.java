package io.qwp.client.transport;

import io.qwp.client.config.Endpoint;
import io.qwp.client.types.ServerRole;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;

/** What differs between a connection for writing and one for queries. */
interface Route {
  String path();

  /** The route's own request headers, unless the handshake is header-free. */
  Map<String, String> headers();

  /** URL parameters that stand in for {@link #headers()} in a header-free handshake. */
  Map<String, String> parameters();

  /** The subprotocol to offer in a header-free handshake, or an empty string. */
  String subprotocol();

  /** Whether a message belongs to the handshake, and so must not reach the socket's user. */
  boolean isGreeting(Message message);

  /**
   * Reads the limits and features that the server grants, and throws if a required one is missing.
   *
   * @param greeting waits for the server's greeting for the given number of milliseconds
   */
  Negotiated negotiate(
      Endpoint endpoint, HttpReply reply, LongFunction<Optional<Message>> greeting);

  boolean accepts(ServerRole role);

  /** The kind of node that {@link #accepts} looks for, to complete "... is needed". */
  String wantedRole();
}
