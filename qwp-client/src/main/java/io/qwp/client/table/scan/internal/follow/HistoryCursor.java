package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.error.QwpException;
import io.qwp.client.table.scan.internal.cursor.Retries;
import io.qwp.client.table.scan.internal.cursor.ScanCursor;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.position.TailPosition;
import java.util.List;
import java.util.Optional;

/**
 * Reads one range of a continuous read's history, once. Its final position holds the digests of the
 * delivered rows, which the tail then {@linkplain TailPosition#adopt adopts}.
 */
final class HistoryCursor implements ScanCursor {
  private final LedgerReader reader;
  private final Retries retries;
  private boolean finished;

  HistoryCursor(LedgerReader reader, Retries retries) {
    this.reader = reader;
    this.retries = retries;
  }

  @Override
  public List<ScanStep> poll() {
    try {
      if (reader.isDelivering()) {
        List<ScanStep> steps = reader.deliver(Long.MAX_VALUE);
        if (!steps.isEmpty() || !reader.isDelivering()) {
          retries.onProgress();
        }
        return steps;
      }
      Optional<Block> next = reader.ledger().firstUncounted(Long.MIN_VALUE);
      if (next.isPresent()) {
        reader.reconcile(next.get(), reader.table().count(next.get().range()), false);
        return List.of();
      }
      finished = true;
      reader.compact();
      reader.advanceWatermark(reader.ledger().range().to());
      return List.of(new ScanStep(List.of(), position()));
    } catch (QwpException e) {
      close();
      retries.onFailure(e);
      return List.of();
    }
  }

  @Override
  public TailPosition position() {
    return reader.position();
  }

  @Override
  public boolean isFinished() {
    return finished;
  }

  @Override
  public void close() {
    reader.close();
  }
}
