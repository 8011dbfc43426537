package io.qwp.client.udp.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A UDP socket to one IPv4 address. It is connected, so that the operating system reports a closed
 * port. It is not a channel, because an interrupt would close that.
 */
final class DatagramTarget {
  private final Endpoint endpoint;
  private final int multicastTtl;
  private volatile @Nullable DatagramSocket socket;

  DatagramTarget(QwpConfig config) {
    endpoint = config.endpoints().get(0);
    multicastTtl = config.get(Keys.MULTICAST_TTL);
  }

  /** Resolves the host and binds the socket, unless that has been done. */
  DatagramSocket open() {
    DatagramSocket opened = socket;
    if (opened != null) {
      return opened;
    }
    try {
      InetSocketAddress address = new InetSocketAddress(resolve(), endpoint.port());
      opened = new DatagramSocket(null);
      opened.setOption(StandardSocketOptions.IP_MULTICAST_TTL, multicastTtl);
      opened.connect(address);
      socket = opened;
      return opened;
    } catch (IOException e) {
      if (opened != null) {
        opened.close();
      }
      throw new ConnectFailedException(
          ConnectFailedException.Reason.UNREACHABLE,
          true,
          "cannot send datagrams to " + endpoint + ": " + e.getMessage(),
          e);
    }
  }

  boolean isOpen() {
    DatagramSocket opened = socket;
    return opened != null && !opened.isClosed();
  }

  void send(Frame frame) throws IOException {
    open().send(new DatagramPacket(frame.array(), frame.offset(), frame.length()));
  }

  void close() {
    DatagramSocket opened = socket;
    if (opened != null) {
      opened.close();
    }
  }

  @Override
  public String toString() {
    return endpoint.toString();
  }

  private InetAddress resolve() throws UnknownHostException {
    return Arrays.stream(InetAddress.getAllByName(endpoint.host()))
        .filter(Inet4Address.class::isInstance)
        .findFirst()
        .orElseThrow(() -> new UnknownHostException("the name has no IPv4 address"));
  }
}
