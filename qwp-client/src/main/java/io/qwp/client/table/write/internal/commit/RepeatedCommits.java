package io.qwp.client.table.write.internal.commit;

import io.qwp.client.table.write.internal.encode.BadRows;
import io.qwp.client.table.write.internal.link.CommitGate;
import io.qwp.client.table.write.internal.link.Retry;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.log.LogManifest;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.time.Duration;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Repeats any commit that is in doubt. This is for at-least-once delivery, and for tables that
 * deduplicate.
 */
public final class RepeatedCommits implements Commits {
  private final WriteSpec<?> spec;
  private final ServerLink link;
  private final WriteListener listener;
  private final BadRows badRows;

  /** The first transaction of the current log that is not committed, and its replay. */
  private int transaction;

  private @Nullable LogReplay replay;

  public RepeatedCommits(WriteSpec<?> spec, ServerLink link, WriteListener listener) {
    this.spec = spec;
    this.link = link;
    this.listener = listener;
    badRows = new BadRows(spec, listener);
  }

  @Override
  public void commit(LogManifest log) {
    long start = System.nanoTime();
    transaction = 0;
    replay = null;
    Retry retry = new Retry(spec, "commit " + log, link::sleep);
    retry.run(() -> attempt(log, retry), link::prepareRetry);
    listener.onCommit(Duration.ofNanos(System.nanoTime() - start));
  }

  private void attempt(LogManifest log, Retry retry) {

    CommitGate gate = link.connections()::commit;
    for (; transaction < log.transactions().size(); transaction++) {
      link.checkTables(log, listener);
      if (link.transactions().isOpen(log.keyOf(transaction))) {
        link.transactions().commit(log.keyOf(transaction), gate);
      } else {
        if (replay == null) {
          listener.onReplay();
          replay = new LogReplay(spec, link, badRows, log, transaction, null);
        }
        replay.attempt(new BitSet(), gate);
      }
      replay = null;
      retry.progressed();
    }
    // If the commits do not become durable, all of them are repeated.
    transaction = 0;
    link.awaitDurable();
  }
}
