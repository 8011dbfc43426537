package io.qwp.client.transport;

import io.qwp.client.error.QwpConfigException;
import java.net.Proxy;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The connection settings that are objects, and so do not fit a connect string. Immutable. */
public final class ConnectHooks {
  private static final ConnectHooks NONE = new ConnectHooks(null, null, null);

  final @Nullable SSLContext sslContext;
  final @Nullable Tunnel tunnel;
  final @Nullable Supplier<String> authorization;

  private ConnectHooks(
      @Nullable SSLContext sslContext,
      @Nullable Tunnel tunnel,
      @Nullable Supplier<String> authorization) {
    this.sslContext = sslContext;
    this.tunnel = tunnel;
    this.authorization = authorization;
  }

  /** Returns hooks that change nothing, as the starting point for the {@code with} methods. */
  public static ConnectHooks none() {
    return NONE;
  }

  /**
   * Takes trusted roots and any client certificate from this context, in place of the {@code tls_}
   * keys. Host names are still checked.
   */
  public ConnectHooks withSslContext(SSLContext context) {
    return new ConnectHooks(context, tunnel, authorization);
  }

  /** Connects through an HTTP ({@code CONNECT}) or SOCKS5 proxy, which also resolves host names. */
  public ConnectHooks withProxy(Proxy proxy) {
    Tunnel through = proxy.type() == Proxy.Type.DIRECT ? null : new Tunnel(proxy, null, null);
    return new ConnectHooks(sslContext, through, authorization);
  }

  /** Connects through a proxy that asks for a user name and a password. */
  public ConnectHooks withProxy(Proxy proxy, String username, String password) {
    if (proxy.type() == Proxy.Type.DIRECT) {
      throw new QwpConfigException("proxy credentials need an HTTP or SOCKS proxy");
    }
    return new ConnectHooks(sslContext, new Tunnel(proxy, username, password), authorization);
  }

  /**
   * Asks for the whole {@code Authorization} value, such as {@code Bearer abc}, before each attempt
   * to connect, so that credentials can rotate. It is called on the connecting thread.
   */
  public ConnectHooks withAuthorization(Supplier<String> supplier) {
    return new ConnectHooks(sslContext, tunnel, supplier);
  }
}
