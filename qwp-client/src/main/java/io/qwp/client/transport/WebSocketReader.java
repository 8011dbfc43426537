package io.qwp.client.transport;

import io.qwp.client.error.ProtocolException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Parses the server's WebSocket frames into messages. One thread uses it at a time. The rest of a
 * large payload is read straight into its message's array.
 */
final class WebSocketReader {
  /** Receives each complete message and control frame. */
  interface Sink {
    void onBinary(Message message);

    void onControl(int opcode, byte[] payload);
  }

  /** Where the bytes come from. See {@link Link#read}. */
  interface Source {
    int read(ByteBuffer target) throws IOException;
  }

  static final int MAX_MESSAGE_BYTES = 64 << 20;

  /** A frame that claims to be longer than this gets its memory only as its bytes arrive. */
  private static final int TRUSTED_LENGTH = 4 << 20;

  private static final int MAX_CONTROL_BYTES = 125;
  private static final byte[] NONE = {};

  private final Sink sink;
  private final SpareArrays spares;
  private final ByteBuffer buffer = ByteBuffer.allocate(16 << 10);
  private final ByteBuffer header = ByteBuffer.allocate(10);

  private boolean inPayload;
  private int opcode;
  private boolean lastFragment;
  private int unread;
  private byte[] control = NONE;

  private boolean inMessage;
  private byte[] message = NONE;
  private int messageLength;

  WebSocketReader(Sink sink, SpareArrays spares) {
    this.sink = sink;
    this.spares = spares;
  }

  /**
   * Makes one read, which may start and end anywhere in a frame.
   *
   * @return whether the read filled its buffer, so that the source may have more
   */
  boolean readFrom(Source source) throws IOException {
    boolean direct = inPayload && unread > buffer.capacity();
    ByteBuffer target = buffer.clear();
    if (direct) {
      int wanted = Math.min(unread, Link.MAX_TRANSFER_BYTES);
      reserve(wanted);
      target = ByteBuffer.wrap(message, messageLength, wanted);
    }
    int count = source.read(target);
    if (count < 0) {
      throw new EOFException("it ended with no close frame");
    }
    boolean filled = !target.hasRemaining();
    if (direct) {
      messageLength += count;
      unread -= count;
    }
    parse(buffer.flip());
    return filled;
  }

  private void parse(ByteBuffer bytes) {
    while (inPayload || readHeader(bytes)) {
      int count = Math.min(unread, bytes.remaining());
      if (opcode >= Opcode.CLOSE) {
        bytes.get(control, control.length - unread, count);
      } else {
        reserve(count);
        bytes.get(message, messageLength, count);
        messageLength += count;
      }
      unread -= count;
      if (unread > 0) {
        return;
      }
      inPayload = false;
      finishFrame();
    }
  }

  private boolean readHeader(ByteBuffer bytes) {
    while (header.position() < 2 || header.position() < headerLength()) {
      if (!bytes.hasRemaining()) {
        return false;
      }
      header.put(bytes.get());
    }
    long length =
        switch (headerLength()) {
          case 2 -> header.get(1) & 0x7F;
          case 4 -> header.getShort(2) & 0xFFFF;
          default -> header.getLong(2);
        };
    if ((header.get(0) & 0x70) != 0 || (header.get(1) & 0x80) != 0) {
      throw new ProtocolException("a frame is masked or has a reserved bit set");
    }
    startFrame(header.get(0) & 0x0F, (header.get(0) & 0x80) != 0, length);
    header.clear();
    return true;
  }

  private int headerLength() {
    return switch (header.get(1) & 0x7F) {
      case 126 -> 4;
      case 127 -> 10;
      default -> 2;
    };
  }

  private void startFrame(int frameOpcode, boolean fin, long length) {
    switch (frameOpcode) {
      case Opcode.BINARY, Opcode.CONTINUATION -> startData(frameOpcode == Opcode.BINARY, length);
      case Opcode.CLOSE, Opcode.PING, Opcode.PONG -> {
        if (!fin || length < 0 || length > MAX_CONTROL_BYTES) {
          throw new ProtocolException("a control frame is fragmented or too long");
        }
        control = new byte[(int) length];
      }
      default -> throw new ProtocolException("a frame has opcode " + frameOpcode + ", not binary");
    }
    opcode = frameOpcode;
    lastFragment = fin;
    unread = (int) length;
    inPayload = true;
  }

  private void startData(boolean first, long length) {
    if (first == inMessage) {
      throw new ProtocolException("the fragments of a message are out of order");
    }
    if (length < 0 || length > MAX_MESSAGE_BYTES - messageLength) {
      throw new ProtocolException("a message is larger than " + MAX_MESSAGE_BYTES + " bytes");
    }
    if (first) {
      inMessage = true;
      message = spares.take((int) Math.min(length, TRUSTED_LENGTH) + Message.PADDING);
    }
  }

  private void reserve(int count) {
    int needed = messageLength + count + Message.PADDING;
    if (needed > message.length) {
      int whole = (lastFragment ? messageLength + unread : MAX_MESSAGE_BYTES) + Message.PADDING;
      message = Arrays.copyOf(message, Math.min(whole, Math.max(needed, 2 * message.length)));
    }
  }

  private void finishFrame() {
    if (opcode >= Opcode.CLOSE) {
      sink.onControl(opcode, control);
    } else if (lastFragment) {
      Message complete = Message.binary(message, messageLength, spares);
      inMessage = false;
      message = NONE;
      messageLength = 0;
      sink.onBinary(complete);
    }
  }
}
