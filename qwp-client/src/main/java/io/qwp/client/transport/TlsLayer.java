package io.qwp.client.transport;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;

/** Encrypts and decrypts the bytes of a non-blocking socket. Thread-safe, and it never waits. */
final class TlsLayer implements Closeable {
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  /** How many TLS records one system call can move. */
  private static final int RECORDS = 4;

  private final ByteChannel socket;
  private final SSLEngine engine;

  // Between calls, each buffer holds its unconsumed bytes from its position to its limit.
  private final ByteBuffer received;
  private final ByteBuffer decrypted;
  private final ByteBuffer unsent;

  private boolean ended;

  TlsLayer(ByteChannel socket, SSLEngine engine) throws SSLException {
    this.socket = socket;
    this.engine = engine;
    int recordBytes = engine.getSession().getPacketBufferSize();
    received = ByteBuffer.allocate(RECORDS * recordBytes).flip();
    // Some servers send records of twice the size that the standard allows, which the JDK accepts.
    decrypted = ByteBuffer.allocate(2 * recordBytes).flip();
    unsent = ByteBuffer.allocate((RECORDS + 2) * recordBytes).flip();
    engine.beginHandshake();
  }

  /** Continues the handshake as far as the socket allows, and returns whether it is complete. */
  synchronized boolean handshake() throws IOException {
    while (engine.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING && !ended) {
      if (!advance() && !receive()) {
        break;
      }
    }
    if (ended) {
      throw new EOFException("the connection was closed");
    }
    return flush() && engine.getHandshakeStatus() == HandshakeStatus.NOT_HANDSHAKING;
  }

  synchronized boolean hasUnsentBytes() {
    return unsent.hasRemaining();
  }

  /** See {@link Link#read}. */
  synchronized int read(ByteBuffer target) throws IOException {
    int start = target.position();
    while (target.hasRemaining()) {
      if (decrypted.hasRemaining()) {
        int count = Math.min(decrypted.remaining(), target.remaining());
        target.put(decrypted.array(), decrypted.position(), count);
        decrypted.position(decrypted.position() + count);
      } else if (ended) {
        break;
      } else if (!advance()) {
        // A socket failure must not hide the bytes before it, so those are returned first.
        if (target.position() > start || !receive()) {
          break;
        }
      }
    }
    int count = target.position() - start;
    return count == 0 && ended ? -1 : count;
  }

  /** See {@link Link#write}. */
  synchronized boolean write(ByteBuffer source) throws IOException {
    while (flush()) {
      if (!source.hasRemaining()) {
        return true;
      }
      for (int i = 0; i < RECORDS && source.hasRemaining(); i++) {
        if (encrypt(source).bytesProduced() == 0) {
          throw new SSLException("the TLS session takes no more data");
        }
      }
    }
    return false;
  }

  /** Tells the server that the session ends, if the socket takes that at once. */
  @Override
  public synchronized void close() throws IOException {
    engine.closeOutbound();
    encrypt(NOTHING);
    flush();
  }

  /**
   * Does what the engine needs next: usually decrypting a record, but also the steps of a handshake
   * or of a later key update. Returns false if the engine needs more bytes from the socket.
   */
  private boolean advance() throws IOException {
    switch (engine.getHandshakeStatus()) {
      case NEED_TASK -> engine.getDelegatedTask().run();
      case NEED_WRAP -> {
        ended = encrypt(NOTHING).getStatus() == Status.CLOSED;
        flush();
      }
      default -> {
        SSLEngineResult result;
        try {
          result = engine.unwrap(received, decrypted.compact());
        } finally {
          decrypted.flip();
        }
        ended = checked(result).getStatus() == Status.CLOSED;
        return result.getStatus() != Status.BUFFER_UNDERFLOW;
      }
    }
    return true;
  }

  private SSLEngineResult encrypt(ByteBuffer source) throws SSLException {
    int start = unsent.position();
    unsent.position(unsent.limit()).limit(unsent.capacity());
    try {
      return checked(engine.wrap(source, unsent));
    } finally {
      unsent.flip().position(start);
    }
  }

  private boolean receive() throws IOException {
    try {
      int count = socket.read(received.compact());
      ended = count < 0;
      return count > 0;
    } finally {
      received.flip();
    }
  }

  private boolean flush() throws IOException {
    if (unsent.hasRemaining()) {
      socket.write(unsent);
    }
    if (unsent.hasRemaining()) {
      return false;
    }
    unsent.limit(0);
    return true;
  }

  private static SSLEngineResult checked(SSLEngineResult result) throws SSLException {
    if (result.getStatus() == Status.BUFFER_OVERFLOW) {
      throw new SSLException("the server sent more TLS messages than the client can buffer");
    }
    return result;
  }
}
