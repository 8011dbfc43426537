package io.qwp.server.net;

/** A path that upgrades to WebSocket. */
public interface Route {
  /**
   * Negotiates a valid, authenticated upgrade and returns what serves the connection.
   *
   * @throws Refusal to answer with something other than 101
   */
  Endpoint accept(Upgrade upgrade, WebSocket socket) throws Refusal;
}
