package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.internal.commit.Commits;
import io.qwp.client.table.write.internal.commit.ExactCommits;
import io.qwp.client.table.write.internal.commit.LogRecorder;
import io.qwp.client.table.write.internal.commit.RepeatedCommits;
import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.client.table.write.internal.encode.RowEncoder;
import io.qwp.client.table.write.internal.ledger.Origin;
import io.qwp.client.table.write.internal.link.RemoteServer;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.log.LogManifest;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.RedirectedTargets;
import io.qwp.client.table.write.internal.tables.RedirectedTargets.Redirect;
import io.qwp.client.table.write.internal.tables.Targets;
import org.jspecify.annotations.Nullable;

/**
 * Writes bundles of rows in strict transactions, one bundle after another on the same connections.
 * A bundle stays in memory until it is acknowledged, so that it can be sent again after an outage.
 * A bundle larger than {@link #MAX_PENDING_BYTES} commits in parts. Not thread-safe.
 *
 * <p>After any exception, call {@link #rollBack} or {@link #close}.
 */
public final class BundleWriter<T> implements DirectWriter<T> {
  public static final int MAX_PENDING_BYTES = 30 << 20;

  private static final int MAX_OPEN_TRANSACTIONS = 2;

  private final ServerLink link;
  private final LogRecorder recorder;
  private final RowEncoder<T> encoder;
  private final Commits commits;
  private final WriteListener listener;

  /** Finds or creates the table, and retries while the server is unreachable. */
  public BundleWriter(WriteSpec<T> spec, WriteListener listener) {
    this(spec, listener, null);
  }

  /**
   * Like {@link #BundleWriter(WriteSpec, WriteListener)}, but writes to the tables that the
   * redirect chooses. Those tables deduplicate, so a commit in doubt can be repeated.
   */
  public BundleWriter(WriteSpec<T> spec, WriteListener listener, @Nullable Redirect redirect) {
    this.listener = listener;
    link = new ServerLink(spec, new RemoteServer(spec), MAX_OPEN_TRANSACTIONS);
    try {
      link.greet();
      TaskPlace place = TaskPlace.alone();
      boolean usesLedger = spec.exactlyOnce() && !spec.repeatsRows() && redirect == null;
      Origin origin = usesLedger ? link.origin() : Origin.UNKNOWN;
      recorder =
          new LogRecorder(
              spec, link, place.newWriter(), origin, null, LogOptions.IN_MEMORY, listener);
      commits =
          usesLedger
              ? new ExactCommits(spec, link, place, null, LogOptions.IN_MEMORY, listener)
              : new RepeatedCommits(spec, link, listener);
      Targets targets = redirect == null ? link : new RedirectedTargets(link, redirect);
      encoder = new RowEncoder<>(spec, targets, recorder, listener);
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }

  @Override
  public void write(T element) {
    encoder.write(element);
    commitIfFull();
  }

  /**
   * As {@link #write(Object)}, with values that stay the same when the element is written again.
   * For a spec that {@linkplain WriteSpec#repeatsRows repeats rows}.
   *
   * @param rowId used unless the element has a {@code _qwp_id}; not {@link Long#MIN_VALUE}
   * @param clockMicros used for its dead letter
   * @param rowMicros used if the element has no designated timestamp
   */
  public void write(T element, long rowId, long clockMicros, long rowMicros) {
    encoder.write(element, rowId, clockMicros, rowMicros);
    commitIfFull();
  }

  @Override
  public boolean stampsIdentity() {
    return encoder.stampsIdentity();
  }

  @Override
  public long pendingBytes() {
    return recorder.bytes() + encoder.stagedBytes();
  }

  /** Commits, because rows stay in memory until they are committed. */
  @Override
  public void flush() {
    commit();
  }

  /**
   * Returns once the server has acknowledged the bundle, and made it durable if it reports that.
   */
  @Override
  public void commit() {
    encoder.endTransaction();
    LogManifest log = recorder.finish();
    if (log != null) {
      try {
        listener.beforeCommit();
        commits.commit(log);
      } catch (RuntimeException e) {
        link.disconnect();
        throw e;
      }
    }
  }

  /** Discards the rows since the last commit. */
  public void rollBack() {
    encoder.reset();
    recorder.rollBack();
    recorder.discard();
  }

  /** Discards the rows since the last commit, and sends nothing. */
  @Override
  public void close() {
    link.close();
  }

  private void commitIfFull() {
    if (recorder.bytes() >= MAX_PENDING_BYTES) {
      commit();
    }
  }
}
