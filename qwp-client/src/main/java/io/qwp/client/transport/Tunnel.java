package io.qwp.client.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.internal.concurrent.Deadline;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens a tunnel through a forward proxy, by HTTP CONNECT or by SOCKS5 (RFC 1928 and 1929). */
final class Tunnel {
  private static final int SOCKS_VERSION = 5;
  private static final int NO_LOGIN = 0;
  private static final int PASSWORD_LOGIN = 2;
  private static final int PASSWORD_LOGIN_VERSION = 1;
  private static final int CONNECT = 1;
  private static final int IPV4 = 1;
  private static final int HOST_NAME = 3;
  private static final int IPV6 = 4;
  private static final int MAX_TEXT_BYTES = 255;
  private static final Pattern IP_ADDRESS =
      Pattern.compile("(?:(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)(?:\\.(?!$)|$)){4}|.*:.*");

  private final Proxy proxy;
  private final @Nullable String username;
  private final @Nullable String password;

  Tunnel(Proxy proxy, @Nullable String username, @Nullable String password) {
    this.proxy = proxy;
    this.username = username;
    this.password = password;
  }

  /** Where the proxy listens. The address may be unresolved. */
  InetSocketAddress address() {
    return (InetSocketAddress) proxy.address();
  }

  /** Asks the proxy, to which the link is connected, to connect on to the link's endpoint. */
  Link open(Link link, Deadline deadline) throws IOException, InterruptedException {
    if (proxy.type() == Proxy.Type.SOCKS) {
      logInToSocks(link, deadline);
      connectThroughSocks(link, deadline);
    } else {
      connectThroughHttp(link, deadline);
    }
    return link;
  }

  private void connectThroughHttp(Link link, Deadline deadline)
      throws IOException, InterruptedException {
    String basic = Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
    HttpReply reply =
        new HttpExchange(link, deadline)
            .send(
                "CONNECT " + link.endpoint().authority(),
                username == null ? Map.of() : Map.of("Proxy-Authorization", "Basic " + basic));
    if (reply.status() / 100 != 2) {
      throw new IOException("the proxy answered " + reply);
    }
  }

  private void logInToSocks(Link link, Deadline deadline) throws IOException, InterruptedException {
    ByteArrayOutputStream offer =
        username == null
            ? bytes(SOCKS_VERSION, 1, NO_LOGIN)
            : bytes(SOCKS_VERSION, 2, NO_LOGIN, PASSWORD_LOGIN);
    int method = exchange(link, offer, deadline);
    if (method == PASSWORD_LOGIN && username != null && password != null) {
      ByteArrayOutputStream login = bytes(PASSWORD_LOGIN_VERSION);
      writeText(login, username);
      writeText(login, password);
      if (exchange(link, login, deadline) != 0) {
        throw new IOException("the proxy refused the user name or the password");
      }
    } else if (method != NO_LOGIN) {
      throw new IOException("the proxy is not SOCKS5, or needs another kind of login");
    }
  }

  private static void connectThroughSocks(Link link, Deadline deadline)
      throws IOException, InterruptedException {
    String host = link.endpoint().host();
    ByteArrayOutputStream request = bytes(SOCKS_VERSION, CONNECT, 0);
    if (IP_ADDRESS.matcher(host).matches()) {
      byte[] address = InetAddress.getByName(host).getAddress();
      request.write(address.length == 4 ? IPV4 : IPV6);
      request.writeBytes(address);
    } else {
      request.write(HOST_NAME);
      writeText(request, host);
    }
    request.write(link.endpoint().port() >> 8);
    request.write(link.endpoint().port());
    int status = exchange(link, request, deadline);
    if (status != 0) {
      throw new IOException("the proxy answered with SOCKS5 error " + status);
    }

    // The reply goes on with a reserved byte, and the proxy's own address and port.
    link.readByte(deadline);
    int addressBytes =
        switch (link.readByte(deadline)) {
          case IPV4 -> 4;
          case IPV6 -> 16;
          default -> link.readByte(deadline);
        };
    for (int i = 0; i < addressBytes + Short.BYTES; i++) {
      link.readByte(deadline);
    }
  }

  /** Sends a SOCKS request, and returns the byte that follows the version in the reply. */
  private static int exchange(Link link, ByteArrayOutputStream request, Deadline deadline)
      throws IOException, InterruptedException {
    link.writeFully(ByteBuffer.wrap(request.toByteArray()), deadline);
    link.readByte(deadline);
    return link.readByte(deadline);
  }

  private static ByteArrayOutputStream bytes(int... values) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int value : values) {
      out.write(value);
    }
    return out;
  }

  private static void writeText(ByteArrayOutputStream out, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length > MAX_TEXT_BYTES) {
      throw new IOException("SOCKS5 limits names and passwords to " + MAX_TEXT_BYTES + " bytes");
    }
    out.write(bytes.length);
    out.writeBytes(bytes);
  }
}
