package io.qwp.client.transport;

import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.proxy.Socks5ProxyHandler;
import java.net.InetSocketAddress;
import java.net.Proxy;
import org.jspecify.annotations.Nullable;

/** A forward proxy and the credentials for it. */
final class Tunnel {
  private final Proxy proxy;
  private final @Nullable String username;
  private final @Nullable String password;

  Tunnel(Proxy proxy, @Nullable String username, @Nullable String password) {
    this.proxy = proxy;
    this.username = username;
    this.password = password;
  }

  /** Where the proxy listens. It may be unresolved. */
  InetSocketAddress address() {
    return (InetSocketAddress) proxy.address();
  }

  ProxyHandler newHandler(InetSocketAddress resolved) {
    ProxyHandler handler;
    if (proxy.type() == Proxy.Type.SOCKS) {
      handler = new Socks5ProxyHandler(resolved, username, password);
    } else if (username == null) {
      handler = new HttpProxyHandler(resolved);
    } else {
      handler = new HttpProxyHandler(resolved, username, password);
    }
    handler.setConnectTimeoutMillis(0); // The caller's deadline covers all phases.
    return handler;
  }
}
