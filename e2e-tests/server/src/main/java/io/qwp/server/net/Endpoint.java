package io.qwp.server.net;

/**
 * Handles either ingress or queries on one WebSocket. All calls come from the connection's own
 * thread.
 */
public interface Endpoint {
  /** Called once, before the 101 is flushed. */
  void onOpen();

  /** Handles a binary message, whose memory is valid until this returns. */
  void onMessage(long address, int length);

  /** Answers a text frame or a fragment, for which RFC 6455 has the given close code. */
  void onUnsupportedFrame(int closeCode);

  /** Returns the code that answers a client's CLOSE; 1005 stands for none. */
  int closeCodeFor(int received);

  /** Sends pending replies. Called after each socket read, and before a PONG or CLOSE. */
  default void sendOwed() {}

  /** Called when a frame of any kind arrives, before it is handled. */
  default void onTraffic() {}

  /** Called when the socket takes bytes again, before any further frame is handled. */
  default void onWritable() {}

  /** Called once, when no further frame will be handled. */
  void onClosed();
}
