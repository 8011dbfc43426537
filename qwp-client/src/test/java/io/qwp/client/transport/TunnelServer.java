package io.qwp.client.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.testkit.ScriptedRequest;
import io.qwp.testkit.ScriptedServer;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;

/** A forward proxy for one connection. Whatever is asked for, it leads to the given server. */
final class TunnelServer implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final Proxy.Type type;
  private volatile String destination;
  private volatile String credentials;

  TunnelServer(Proxy.Type type, ScriptedServer target) throws IOException {
    this.type = type;
    inBackground(
        () -> {
          try (Socket client = listener.accept();
              Socket server = new Socket(InetAddress.getLoopbackAddress(), target.port())) {
            DataInputStream in = new DataInputStream(client.getInputStream());
            if (type == Proxy.Type.HTTP) {
              acceptConnect(in, client.getOutputStream());
            } else {
              acceptSocks(in, client.getOutputStream());
            }
            inBackground(() -> server.getInputStream().transferTo(client.getOutputStream()));
            in.transferTo(server.getOutputStream());
          }
        });
  }

  Proxy proxy() {
    return new Proxy(
        type, InetSocketAddress.createUnresolved("127.0.0.1", listener.getLocalPort()));
  }

  String destination() {
    return destination;
  }

  String credentials() {
    return credentials;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void acceptConnect(DataInputStream in, OutputStream out) throws IOException {
    ScriptedRequest request = ScriptedRequest.read(in);
    destination = request.target();
    String basic = request.header("Proxy-Authorization");
    if (basic != null) {
      credentials = new String(Base64.getDecoder().decode(basic.substring(6)), UTF_8);
    }
    out.write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
  }

  /** SOCKS5 with a password and a host name. */
  private void acceptSocks(DataInputStream in, OutputStream out) throws IOException {
    in.skipNBytes(1);
    in.skipNBytes(in.read());
    out.write(new byte[] {5, 2});
    in.skipNBytes(1);
    credentials = readText(in) + ":" + readText(in);
    out.write(new byte[] {1, 0});
    in.skipNBytes(4);
    destination = readText(in) + ":" + in.readUnsignedShort();
    out.write(new byte[] {5, 0, 0, 1, 127, 0, 0, 1, 0, 0});
  }

  private static String readText(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.read()), UTF_8);
  }

  private interface Io {
    void run() throws IOException;
  }

  private static void inBackground(Io task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException ended) {
                // The client notices, and its test fails.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
