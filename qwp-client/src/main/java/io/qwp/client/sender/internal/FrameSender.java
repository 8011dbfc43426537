package io.qwp.client.sender.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolList;
import java.time.Duration;

/**
 * A sender for code that encodes its own frames, as the connectors do. The bytes go to the journal,
 * the replay queue or a datagram as they are. One thread uses it at a time.
 *
 * @see QwpSenderBuilder#buildFrameSender()
 */
public final class FrameSender implements AutoCloseable {
  private final SenderSession session;
  private final SenderBackend backend;

  public FrameSender(SenderSession session) {
    this.session = session;
    backend = session.backend();
  }

  /** Encodes as this sender needs. With {@code udp::}, each frame carries its own symbols. */
  public FrameEncoder encoder() {
    return backend.encoder();
  }

  /** The size to cut frames to. A replay cuts them again if it meets a server that takes less. */
  public int maxFrameBytes() {
    return backend.maxFrameBytes();
  }

  /** The dictionary that each frame's delta must continue. A recovered journal starts with one. */
  public SymbolList symbols() {
    return backend.symbols();
  }

  /**
   * Starts an empty dictionary, between transactions.
   *
   * @return false if some frame was not acknowledged in time, in which case nothing changed
   */
  public boolean resetSymbols(Duration timeout) {
    return backend.resetSymbols(timeout);
  }

  /** Takes a copy of the frame. It waits only for room. */
  public void send(Frame frame) {
    backend.send(frame);
  }

  /** Waits until the frames are as safe as {@code sf_durability} and {@code flush_wait} ask. */
  public void flush() {
    backend.flush();
  }

  /**
   * Waits until every committed frame is acknowledged, or its rejected rows are set aside or
   * handled.
   */
  public void drain(Duration timeout) {
    backend.drain(timeout);
  }

  /** Waits up to {@code close_flush_timeout_millis} for acknowledgements, and frees everything. */
  @Override
  public void close() {
    session.close();
  }
}
