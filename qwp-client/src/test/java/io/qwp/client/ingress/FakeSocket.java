package io.qwp.client.ingress;

import io.qwp.client.codec.Frame;
import io.qwp.client.config.Endpoint;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.transport.Message;
import io.qwp.client.transport.Negotiated;
import io.qwp.client.transport.WebSocket;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongConsumer;

/** A socket that keeps what it is sent, and whose replies the test gives on its own thread. */
final class FakeSocket implements WebSocket {
  static final QwpConfig CONFIG = QwpConfig.parse("ws::addr=localhost;request_durable_ack=on;");

  final List<Frame> sent = new CopyOnWriteArrayList<>();
  volatile LongConsumer onPing = token -> {};
  private final Negotiated negotiated;
  private volatile Listener listener;
  private volatile boolean open = true;

  FakeSocket(boolean rollback, boolean durableAcks) {
    negotiated =
        new Negotiated(
            OptionalInt.of(1000), OptionalLong.empty(), rollback, durableAcks, Optional.empty());
  }

  IngressConnection connection() {
    return IngressConnection.over(this, CONFIG);
  }

  void reply(byte[] payload) {
    listener.onMessage(Message.copyOf(payload));
  }

  void pong(long token) {
    listener.onMessage(Message.pong(token));
  }

  @Override
  public Endpoint endpoint() {
    return CONFIG.endpoints().get(0);
  }

  @Override
  public String header(String name) {
    return null;
  }

  @Override
  public Negotiated negotiated() {
    return negotiated;
  }

  @Override
  public void send(byte[] array, int offset, int length) {
    sent.add(Frame.of(array, offset, length).copy());
  }

  @Override
  public void send(byte[] array, int offset, int length, long timeoutMillis) {
    send(array, offset, length);
  }

  @Override
  public void ping(long token) {
    onPing.accept(token);
  }

  @Override
  public Message receive(long timeoutMillis) {
    throw new UnsupportedOperationException("replies go to the listener");
  }

  @Override
  public void listen(Listener newListener) {
    listener = newListener;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() {
    open = false;
  }

  @Override
  public void abort() {
    open = false;
  }
}
