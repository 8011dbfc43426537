package io.qwp.client.pool.internal;

import io.qwp.client.config.InitialConnect;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.sender.internal.SenderSession;
import io.qwp.client.sender.internal.journal.OrphanDrainer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens the senders of a pool. With {@code sf_dir}, the sender on slot {@code i} journals as {@code
 * <sender_id>-<i>}, and one drainer delivers every such journal that no sender has claimed.
 */
public final class SenderMembers implements Members<SenderSession> {
  private final QwpConfig config;
  private final Function<QwpConfig, SenderSession> sessions;
  private final Supplier<OrphanDrainer> drainers;

  private @Nullable OrphanDrainer drainer;
  private boolean stopped;
  private volatile boolean hasOpened;

  /**
   * Opens nothing yet.
   *
   * @param sessions makes an unconnected session
   * @param drainers starts the pool's drainer; called once at most
   */
  public SenderMembers(
      QwpConfig config,
      Function<QwpConfig, SenderSession> sessions,
      Supplier<OrphanDrainer> drainers) {
    this.config = config;
    this.sessions = sessions;
    this.drainers = drainers;
  }

  @Override
  public SenderSession open(int slot) {
    OrphanDrainer running = startDrainer();
    if (running != null) {
      running.claim(senderId(slot));
    }
    try {
      SenderSession session =
          connect(config.toBuilder().set(Keys.SENDER_ID, senderId(slot)).unset(Keys.DRAIN_ORPHANS));
      hasOpened = true;
      return session;
    } catch (RuntimeException | Error e) {
      releaseJournal(slot);
      throw e;
    }
  }

  @Override
  public boolean isUsable(SenderSession session) {
    return session.isReusable();
  }

  /** A sender that is still delivering stays, however long an outage lasts. */
  @Override
  public boolean isSettled(SenderSession session) {
    return !session.backend().isDelivering();
  }

  @Override
  public void close(SenderSession session, int slot) {
    try {
      session.close();
    } finally {
      releaseJournal(slot);
    }
  }

  QwpConfig config() {
    return config;
  }

  /** Returns null if there is no journal, or the pool has closed. */
  synchronized @Nullable OrphanDrainer startDrainer() {
    if (drainer == null && !stopped && config.isSet(Keys.SF_DIR)) {
      drainer = drainers.get();
    }
    return drainer;
  }

  synchronized void stopDrainer() {
    stopped = true;
    if (drainer != null) {
      drainer.close();
      drainer = null;
    }
  }

  /** Once a pool with journals has started, an outage neither fails nor blocks a borrower. */
  private SenderSession connect(QwpConfig.Builder own) {
    if (hasOpened
        && config.isSet(Keys.SF_DIR)
        && config.get(Keys.INITIAL_CONNECT_RETRY) != InitialConnect.ASYNC) {
      try {
        own.set(Keys.INITIAL_CONNECT_RETRY, InitialConnect.OFF);
        return sessions.apply(own.build()).connectOrClose();
      } catch (ConnectFailedException e) {
        if (!e.isRetryable()) {
          throw e;
        }
        own.set(Keys.INITIAL_CONNECT_RETRY, InitialConnect.ASYNC);
      }
    }
    return sessions.apply(own.build()).connectOrClose();
  }

  private synchronized void releaseJournal(int slot) {
    if (drainer != null) {
      drainer.release(senderId(slot));
    }
  }

  private String senderId(int slot) {
    return config.get(Keys.SENDER_ID) + "-" + slot;
  }
}
