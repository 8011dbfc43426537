package io.qwp.client.config;

import java.util.Locale;

/** The transport that a connect string names before its {@code ::}. */
public enum Scheme {
  /** WebSocket. */
  WS,
  /** WebSocket over TLS. */
  WSS,
  /** Datagrams, with no acknowledgement. */
  UDP;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
