package io.qwp.client.table.write.internal;

import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.ingress.Replayer;
import io.qwp.client.ingress.RowCap;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.WriteSpec;
import org.jspecify.annotations.Nullable;

/** Commits one transaction from its log. It keeps its place from one attempt to the next. */
final class LogReplay implements AutoCloseable {
  /** A rejection that may be passing is believed only once it has come this often. */
  private static final int REJECTIONS_TO_BELIEVE = 3;

  private final WriteSpec<?> spec;
  private final ServerLink link;
  private final BadRows badRows;
  private final LogManifest log;
  private final int transaction;
  private final LogReader reader;
  private int rejections;
  private @Nullable RowSifter sifter;

  LogReplay(
      WriteSpec<?> spec,
      ServerLink link,
      BadRows badRows,
      LogManifest log,
      int transaction,
      @Nullable LogFiles files) {
    this.spec = spec;
    this.link = link;
    this.badRows = badRows;
    this.log = log;
    this.transaction = transaction;
    reader = new LogReader(log, transaction, files);
  }

  /**
   * Whether the failure could be the fault of some rows, rather than of the server or the login.
   */
  static boolean mayBlameRows(QwpException failure) {
    return failure instanceof SizeLimitException
        || (failure instanceof FrameRejectedException rejection
            && (rejection.status() == ServerStatus.SCHEMA_MISMATCH
                || rejection.status() == ServerStatus.PARSE_ERROR
                || rejection.status() == ServerStatus.WRITE_ERROR));
  }

  /** Returns once the transaction is acknowledged. After a retryable failure, call it again. */
  void attempt() {
    // One free connection is then enough.
    link.server().closeQueries();
    if (sifter == null) {
      try {
        replayWhole();
        return;
      } catch (QwpException e) {
        if (!isFaultOfRows(e)) {
          throw e;
        }
        if (spec.badRows() == BadRowPolicy.FAIL) {
          throw badRows.failure(log.tables(), e);
        }
        sifter = new RowSifter(spec, link, badRows, log, transaction, reader);
      }
    }
    sifter.run();
  }

  private void replayWhole() {
    boolean done = false;
    while (!done) {
      IngressConnection connection = link.connect();
      try {
        done = new Replayer(reader, connection, RowCap.COMMIT_IN_PARTS).drain(link.replyTimeout());
      } finally {
        connection.abort();
      }
    }
  }

  private boolean isFaultOfRows(QwpException failure) {
    if (!mayBlameRows(failure)) {
      return false;
    }
    if (!failure.isRetryable()) {
      return true;
    }
    if (++rejections < REJECTIONS_TO_BELIEVE) {
      return false;
    }
    log.tables().forEach(table -> RowSifter.checkTakesRows(link, table.definition().name()));
    return true;
  }

  @Override
  public void close() {
    reader.close();
  }
}
