package io.qwp.client.table.scan.internal.cursor;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.egress.QueryException;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one time range.
 *
 * <p>The server's query timeout keeps running under back-pressure, so timeouts are expected, and
 * the cursor then queries again from its position. If a query times out before returning any row,
 * the next one covers a time range half as long.
 */
public final class RangeCursor implements ScanCursor {
  private final QwpQueryClient client;
  private final Scan scan;
  private final Retries retries;
  private RangePosition position;
  private long maxWidth = Long.MAX_VALUE;
  private @Nullable Attempt attempt;

  private record Attempt(
      RangePosition start, TimeRange window, QueryResult result, StepCutter cutter) {}

  public RangeCursor(QwpQueryClient client, Scan scan, RangePosition start, ScanListener listener) {
    this.client = client;
    this.scan = scan;
    this.position = start;
    this.retries = new Retries(scan.relation(), listener);
  }

  @Override
  public List<ScanStep> poll() {
    if (isFinished()) {
      return List.of();
    }
    RangePosition start = attempt == null ? position : attempt.start();
    try {
      List<ScanStep> steps = read();
      if (!steps.isEmpty()) {
        position = (RangePosition) steps.get(steps.size() - 1).next();
        retries.onProgress();
      }
      return steps;
    } catch (QwpException e) {
      close();
      if (e instanceof QueryException query
          && query.reason() == QueryException.Reason.TIMEOUT
          && position.equals(start)) {
        halveWindow();
      }
      retries.onFailure(e);
      return List.of();
    }
  }

  private List<ScanStep> read() {
    if (attempt == null) {
      TimeRange window = window();
      attempt =
          new Attempt(position, window, scan.open(client, window), new StepCutter(scan, position));
    }
    Attempt running = attempt;
    ResultBatch batch = running.result().nextBatch();
    if (batch != null) {
      return running.cutter().accept(batch);
    }
    close();
    return List.of(running.cutter().finish(running.window().to()));
  }

  private TimeRange window() {
    TimeRange rest = position.range();
    return rest.width() <= maxWidth ? rest : rest.endingAt(rest.from() + maxWidth);
  }

  /**
   * An unbounded range cannot be halved. The planner leaves a range unbounded only where halving
   * would not help.
   */
  private void halveWindow() {
    TimeRange window = window();
    if (window.from() != Long.MIN_VALUE && window.to() != Long.MAX_VALUE) {
      maxWidth = Math.max(1, window.width() / 2);
    }
  }

  @Override
  public RangePosition position() {
    return position;
  }

  @Override
  public boolean isFinished() {
    return position.range().isEmpty();
  }

  @Override
  public void close() {
    if (attempt != null) {
      QueryResult result = attempt.result();
      attempt = null;
      result.close();
    }
  }
}
