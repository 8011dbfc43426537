package io.qwp.client.ingress;

import io.qwp.client.codec.internal.messages.IngressReply;
import io.qwp.client.config.DurableAck;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.QwpException;
import io.qwp.client.transport.Message;
import io.qwp.client.transport.WebSocket;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What one connection has sent and what the server has answered. The thread that reads the socket
 * reports replies here, and any thread may ask. Only the first failure is kept.
 */
final class ReplyTracker implements WebSocket.Listener {
  private final AckLedger acks;
  private volatile Runnable onFailure = () -> {};
  private @Nullable QwpException failure;
  private long lastFrame = -1;
  private long replyCount;
  private long lastPing;
  private long lastPong;
  private long lastFrameBeforePing = -1;
  private long lastFrameBeforePong = -1;
  private boolean silentSincePing;
  private long silentSinceNanos;

  ReplyTracker(DurableAck tier) {
    acks = new AckLedger(tier);
  }

  void onFailure(Runnable listener) {
    onFailure = listener;
  }

  @Override
  public void onMessage(Message message) {
    try {
      record(message);
    } catch (ProtocolException e) {
      fail(e);
    } finally {
      message.recycle();
    }
    if (failure() != null) {
      onFailure.run();
    }
  }

  @Override
  public void onClosed(ConnectionClosedException cause) {
    fail(cause);
    onFailure.run();
  }

  /** How many replies and pongs have arrived. */
  synchronized long replyCount() {
    return replyCount;
  }

  /** Numbers a frame that is about to be sent. */
  synchronized long nextFrame() {
    return ++lastFrame;
  }

  /** Numbers a ping that is about to be sent. */
  synchronized long nextPing() {
    if (!silentSincePing) {
      silentSincePing = true;
      silentSinceNanos = System.nanoTime();
    }
    lastFrameBeforePing = lastFrame;
    return ++lastPing;
  }

  synchronized long acknowledged() {
    return acks.acknowledged();
  }

  synchronized long answered() {
    return acks.answered();
  }

  synchronized boolean awaitsDurability() {
    return acks.awaitsDurability();
  }

  synchronized boolean isAnswered(long ping) {
    return lastPong >= ping;
  }

  /** Whether a frame was sent that no later OK or pong shows the server to have processed. */
  synchronized boolean hasUnconfirmedFrames() {
    return Math.max(acks.answered(), lastFrameBeforePong) < lastFrame;
  }

  /** How long the server has sent nothing at all since a ping. */
  synchronized long silenceMillis() {
    return silentSincePing
        ? TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - silentSinceNanos)
        : 0;
  }

  synchronized @Nullable QwpException failure() {
    return failure;
  }

  /** Records a failure, and returns the first one that the connection had. */
  synchronized QwpException fail(QwpException cause) {
    if (failure == null) {
      failure = cause;
    }
    return failure;
  }

  private synchronized void record(Message message) {
    // Replies after a rejection are ignored, because an OK is cumulative and would acknowledge
    // the rejected frame.
    if (failure != null) {
      return;
    }
    silentSincePing = false;
    if (message.isPong()) {
      recordPong(message.pongToken());
    } else {
      record(IngressReply.decode(message.array(), 0, message.length()));
    }
    replyCount++;
  }

  private void recordPong(long token) {
    if (token > lastPong && token <= lastPing) {
      lastPong = token;
      if (token == lastPing) {
        lastFrameBeforePong = lastFrameBeforePing;
      }
    }
  }

  private void record(IngressReply reply) {
    if (reply instanceof IngressReply.Ok ok) {
      if (ok.sequence() < 0 || ok.sequence() > lastFrame) {
        throw new ProtocolException(
            "the server acknowledged frame %d, but the last one sent is %d"
                .formatted(ok.sequence(), lastFrame));
      }
      acks.record(ok);
    } else if (reply instanceof IngressReply.Durable progress) {
      acks.record(progress);
    } else if (reply instanceof IngressReply.Rejected nack) {
      failure = new FrameRejectedException(nack.status(), nack.message(), nack.sequence());
    }
  }
}
