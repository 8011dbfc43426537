package io.qwp.client.ingress;

import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.TransactionMode;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.QwpException;
import io.qwp.client.ingress.RowInspector.Findings;
import io.qwp.client.ingress.SiftedSource.Transaction;
import io.qwp.client.ingress.internal.DeliveryFailure;
import io.qwp.client.ingress.internal.RejectionSink;
import io.qwp.client.ingress.internal.RetryPolicy;
import io.qwp.client.internal.concurrent.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Handles rejections before a delivery's {@link RetryPolicy} sees them.
 *
 * <p>The server reports an out-of-range value with the same status as a transient fault. So when a
 * frame is rejected twice, its rows are inspected, since retrying cannot help if a row is at fault.
 * If the {@link RejectionSink} can keep rows, it receives the bad ones and delivery continues. For
 * a strict transaction it receives all the rows.
 */
final class Sifter {
  /**
   * How long a pooled sender retries a rejection, unless {@code
   * poison_min_escalation_window_millis} is set.
   */
  private static final long SHARED_WINDOW_MILLIS = 3000;

  private final SiftedSource source;
  private final Supplier<IngressConnection> probes;
  private final RetryPolicy policy;
  private final RejectionSink sink;
  private final boolean enabled;
  private final boolean strict;
  private final Duration timeout;
  private final int maxRejections;
  private final long sharedWindowMillis;

  private long rejectedFrame = -1;
  private int rejections;
  private Deadline sharedWindow = Deadline.afterMillis(0);

  Sifter(
      QwpConfig config,
      SiftedSource source,
      Supplier<IngressConnection> probes,
      RetryPolicy policy,
      RejectionSink sink) {
    this.source = source;
    this.probes = probes;
    this.policy = policy;
    this.sink = sink;
    enabled = config.get(Keys.RECONNECT);
    strict = config.get(Keys.TRANSACTION) == TransactionMode.STRICT;
    timeout = Duration.ofMillis(config.get(Keys.SEND_TIMEOUT_MS));
    maxRejections = config.get(Keys.MAX_FRAME_REJECTIONS);
    sharedWindowMillis =
        config.isSet(Keys.POISON_MIN_ESCALATION_WINDOW_MILLIS)
            ? config.get(Keys.POISON_MIN_ESCALATION_WINDOW_MILLIS)
            : SHARED_WINDOW_MILLIS;
  }

  /** Returns the milliseconds to wait before the next connection, or throws to give up. */
  long onFailure(DeliveryFailure failure) {
    if (!enabled
        || failure.stage() != DeliveryFailure.Stage.FRAME
        || !(failure.cause() instanceof FrameRejectedException rejection)
        || !DeliveryFailure.mayBlameRows(rejection)) {
      return policy.onFailure(failure);
    }
    count(failure.lastFrame());
    if (rejection.isRetryable() && rejections == 1) {
      return retryOrGiveUp(failure);
    }
    if (!sink.setsAside()) {
      return retryOrGiveUp(
          rejection.isRetryable() && isHopeless(failure.lastFrame())
              ? failure.because(rejection.asFinal())
              : failure);
    }
    try {
      return setAside(rejection, failure.lastFrame()) ? goOn(failure) : retryOrGiveUp(failure);
    } catch (RowInspector.Inconclusive e) {
      if (e.getCause() instanceof QwpException lost) {
        policy.onDealtWith(failure);
        return policy.onFailure(DeliveryFailure.toConnect(lost, failure.firstFrame()));
      }
      return retryOrGiveUp(failure);
    }
  }

  private void count(long frame) {
    if (frame != rejectedFrame) {
      rejectedFrame = frame;
      rejections = 0;
      sharedWindow = Deadline.afterMillis(sharedWindowMillis);
    }
    rejections++;
  }

  private boolean isHopeless(long frame) {
    if (sink.isShared() && rejections >= maxRejections && sharedWindow.isExpired()) {
      return true;
    }
    try (RowInspector inspector = new RowInspector(probes, timeout, true)) {
      return inspector.inspect(readable(frame)) != null;
    } catch (RowInspector.Inconclusive e) {
      return false;
    }
  }

  private List<TableBlock> readable(long frame) throws RowInspector.Inconclusive {
    try {
      return source.blocks(frame);
    } catch (ProtocolException notRows) {
      throw new RowInspector.Inconclusive(null);
    }
  }

  private long retryOrGiveUp(DeliveryFailure failure) {
    try {
      return policy.onFailure(failure);
    } catch (QwpException verdict) {
      Transaction transaction = source.transactionOf(failure.lastFrame());
      if (transaction.isOpen()
          || !sink.takesOver(verdict, transaction.first(), transaction.last())) {
        throw verdict;
      }
      source.drop(transaction);
      return goOn(failure);
    }
  }

  private long goOn(DeliveryFailure failure) {
    policy.onDealtWith(failure);
    return 0;
  }

  /** Returns whether the next replay will differ from the one that was rejected. */
  private boolean setAside(FrameRejectedException rejection, long frame)
      throws RowInspector.Inconclusive {
    Transaction transaction = source.transactionOf(frame);
    if (transaction.isOpen()) {
      source.hold(transaction);
      return true;
    }
    if (transaction.isRolledBack()) {
      source.drop(transaction);
      return true;
    }
    boolean found = false;
    try (RowInspector inspector = new RowInspector(probes, timeout, strict)) {
      for (long at = frame; at <= transaction.last(); at++) {
        Findings findings = inspector.inspect(readable(at));
        if (findings != null && strict) {
          setAsideWhole(findings.first(), transaction);
          return true;
        }
        if (findings != null) {
          setAsideRows(findings, at);
          found = true;
        }
      }
    }
    if (!found && !rejection.isRetryable() && rejections > 1) {
      // The server accepts each of these rows alone, but keeps rejecting them together.
      setAsideWhole(rejection, transaction);
    }
    return found || !rejection.isRetryable();
  }

  private void setAsideRows(Findings findings, long frame) {
    @Nullable String[] reasons = findings.reasons();
    sink.setAside(
        findings.first(),
        frame,
        frame,
        visitor -> {
          int offset = 0;
          for (TableBlock block : source.blocks(frame)) {
            for (int from = 0, to; from < block.rowCount(); from = to) {
              String reason = reasons[offset + from];
              to = from + 1;
              while (to < block.rowCount() && Objects.equals(reason, reasons[offset + to])) {
                to++;
              }
              if (reason != null) {
                visitor.visit(block, from, to, reason);
              }
            }
            offset += block.rowCount();
          }
        });
    source.omit(frame, reasons);
    rejections = 0;
  }

  private void setAsideWhole(FrameRejectedException rejection, Transaction transaction) {
    sink.setAside(
        rejection,
        transaction.first(),
        transaction.last(),
        visitor -> {
          for (long at = transaction.first(); at <= transaction.last(); at++) {
            for (TableBlock block : source.blocks(at)) {
              if (block.rowCount() > 0) {
                visitor.visit(block, 0, block.rowCount(), rejection.causeText());
              }
            }
          }
        });
    source.drop(transaction);
  }
}
