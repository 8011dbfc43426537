package io.qwp.testkit;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Picks ports for servers that stop and start again. They lie below the range from which the
 * operating system serves port 0 and outgoing connections, so that nothing takes one in between.
 */
public final class StablePorts {
  private static final int FIRST = 12_000;
  private static final int END = 32_000;
  private static final int ATTEMPTS = 100;

  private StablePorts() {}

  public static int next() {
    for (int attempt = 1; ; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, END);
      try (ServerSocket socket = new ServerSocket()) {
        socket.bind(new InetSocketAddress(NetUtil.LOCALHOST4, port));
        return port;
      } catch (IOException taken) {
        if (attempt == ATTEMPTS) {
          throw new IllegalStateException("found no free port on loopback", taken);
        }
      }
    }
  }
}
