package io.qwp.client.transport;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A binary message or a pong. Its array belongs to the receiver until {@link #recycle()}. */
public final class Message {
  /** Bytes that follow the payload in its array, so that a decoder may read it in whole words. */
  public static final int PADDING = 8;

  private static final byte[] NO_PAYLOAD = new byte[PADDING];

  private final byte[] array;
  private final int length;
  private final boolean pong;
  private final long pongToken;
  private final AtomicReference<@Nullable SpareArrays> home;

  private Message(
      byte[] array, int length, boolean pong, long pongToken, @Nullable SpareArrays home) {
    this.array = array;
    this.length = length;
    this.pong = pong;
    this.pongToken = pongToken;
    this.home = new AtomicReference<>(home);
  }

  /** A binary message with a copy of the payload, for other implementations of the socket. */
  public static Message copyOf(byte[] payload) {
    return binary(Arrays.copyOf(payload, payload.length + PADDING), payload.length, null);
  }

  /** The answer to {@link WebSocket#ping}. */
  public static Message pong(long token) {
    return new Message(NO_PAYLOAD, 0, true, token, null);
  }

  static Message binary(byte[] array, int length, @Nullable SpareArrays home) {
    return new Message(array, length, false, 0, home);
  }

  /** Returns whether this is the server's answer to a ping, and not a data message. */
  public boolean isPong() {
    return pong;
  }

  /** Returns the token of the ping that this pong answers. */
  public long pongToken() {
    return pongToken;
  }

  /** Holds the payload from index 0. */
  public byte[] array() {
    return array;
  }

  /** Returns the size of the payload, which starts at index 0 of {@link #array()}. */
  public int length() {
    return length;
  }

  /** Lets a later message overwrite the array. Optional, and only the first call counts. */
  public void recycle() {
    SpareArrays spares = home.getAndSet(null);
    if (spares != null) {
      spares.give(array);
    }
  }
}
