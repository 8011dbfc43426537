package io.qwp.client.sender.internal;

import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.SenderException;
import io.qwp.client.ingress.IngressSession;
import java.time.Duration;

/**
 * Resets the symbol dictionary when it has grown large, so that memory stays bounded and the
 * protocol's limit is never reached.
 *
 * <p>A reset needs the old ids to be out of use. That takes a transaction boundary, an
 * acknowledgement of every frame, and then a new connection. While the dictionary still has room, a
 * slow or unreachable server only postpones the reset.
 */
final class SymbolRotation {
  private static final int MAX_THRESHOLD = 1_000_000;
  private static final long BYTES_STEP = 32 << 20;
  private static final int NEARLY_FULL = SymbolList.MAX_SIZE - TableBuffer.MAX_COLUMNS;
  private static final Duration SHORT_WAIT = Duration.ofSeconds(1);

  private final IngressSession session;
  private final BatchPublisher publisher;
  private final CommitMode mode;
  private final SymbolInterner symbols;
  private final boolean enabled;
  private final boolean adaptive;
  private final Duration appendDeadline;
  private int threshold;
  private int dueAtSize;
  private long dueAtBytes = BYTES_STEP;

  SymbolRotation(
      QwpConfig config, IngressSession session, BatchPublisher publisher, CommitMode mode) {
    this.session = session;
    this.publisher = publisher;
    this.mode = mode;
    symbols = publisher.rows().symbols();
    enabled = config.get(Keys.SYMBOL_DICT_RESET) && config.get(Keys.DELTA_SYMBOLS);
    adaptive = !config.isSet(Keys.SYMBOL_DICT_RESET_THRESHOLD);
    appendDeadline = Duration.ofMillis(config.get(Keys.SF_APPEND_DEADLINE_MILLIS));
    threshold = config.get(Keys.SYMBOL_DICT_RESET_THRESHOLD);
    dueAtSize = threshold;
  }

  void beforeRow() {
    if (!enabled) {
      return;
    }
    if (symbols.size() > NEARLY_FULL) {
      rotateNow();
    } else if (publisher.rows().rowCount() == 0
        && !publisher.isOpen()
        && (symbols.size() >= dueAtSize || symbols.bytesFrom(0) >= dueAtBytes)
        && !rotate(session.isConnected() ? SHORT_WAIT : Duration.ZERO)) {
      dueAtSize = symbols.size() + threshold / 2;
      dueAtBytes = symbols.bytesFrom(0) + BYTES_STEP / 2;
    }
  }

  private void rotateNow() {
    if (mode.tryCommitEarly() && !rotate(appendDeadline)) {
      throw new SenderException(
          SenderException.Reason.APPEND_TIMEOUT,
          "the symbol dictionary is full, and can only start afresh when the server has acknowledged every frame, which took over %d ms (sf_append_deadline_millis)"
              .formatted(appendDeadline.toMillis()));
    }
  }

  private boolean rotate(Duration timeout) {
    if (!session.resetSymbols(timeout)) {
      return false;
    }
    publisher.rows().restartSymbols(session.symbols());
    // The threshold grows, or a set of symbols just above it would cause endless reconnects.
    if (adaptive) {
      threshold = Math.min(2 * threshold, MAX_THRESHOLD);
    }
    dueAtSize = threshold;
    dueAtBytes = BYTES_STEP;
    return true;
  }
}
